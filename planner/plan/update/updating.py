"""Adding new observations to a study: its prior, its pilot, its rate and its count in hand."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.base.progress import Progress, stage
from planner.base.rounding import to_digits
from planner.pilot.inference.estimate import GammaMoments
from planner.pilot.pipeline import Data, run_pilot
from planner.pilot.settings import PilotSettings
from planner.pilot.summarising import rate_fields
from planner.pilot.summary.fitted_law import is_fitted_as, kept_estimate, population_of
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.summary.survey import Shares
from planner.pilot.time.claim_rate import count_by_year, rate_of
from planner.pilot.years import YearlyCounts, year_planned_for
from planner.plan.update.merging import log_likelihood, merged, posterior, revalued
from planner.plan.update.new_data import NewData, Restatement, read_sample, restatement
from planner.plan.update.rates import (
    at_exposure,
    dispersion_in,
    is_surprising,
    new_shares,
    pooled_rate,
    pooled_shares,
    rate_in,
    set_fact,
    stated_rate,
    with_shares,
)
from planner.plan.update.units import ask_about_units
from planner.study.recruitment import Recruitment
from planner.study.refitting import fit_from
from planner.study.study import Study
from planner.table.period import Period
from planner.table.settings import DataFile, find_again, fingerprint

_OF_ONE_UPDATE = ("reporting", "units")  # answers that do not hold for the next


@dataclass(frozen=True)
class Addition:
    study: Study
    added: int  # tail observations
    checksum: str
    refitted: bool  # all rows were at hand, so the pilot's tests and thresholds are of all of them
    rate_updated: bool
    earlier_share: float | None  # the tail's share before, if the data changed it
    restatement: Restatement | None  # if the data replaced dated ones


def with_new_data(
    study: Study,
    data: Data,
    changes: Mapping[str, Any],
    *,
    all_new: bool,
    replace: bool,
    keep_share: bool,
    folder: Path | None,
    progress: Progress,
) -> Addition:
    """The arguments are those of `update`. Raises CountedTwice or ShareInDoubt where one of them must settle it."""
    if study.population.scale is None:
        raise InputError("is missing, and new data need it. Say where the tail starts.", ("population", "scale"))
    of_old_rows = {"omit_rows": None, "keep_rows": None, "period": None, "files": None, "simulate": None}
    known = study.data or PilotSettings()
    settings = known.changed(**of_old_rows | dict(changes) | {"plain": None})
    kept = (kind for kind in known.plain if kind not in _OF_ONE_UPDATE)
    settings = settings.changed(plain=tuple(dict.fromkeys((*kept, *(changes.get("plain") or ())))))
    old = study.pilot.yearly if study.pilot else None
    new = NewData.read(data, settings, old, replace, stage(progress, 0, 0.1))
    if any(look.checksum == new.checksum for look in study.looks):
        raise InputError("These values have been added to the study before. Choose the file of the new ones.")
    later = year_planned_for(new.pilot.period, new.years) - old.year if new.pilot.period and old else 0
    # The threshold moves with prices, so that the old claims above it stay the same ones.
    study = _revalued(study, (1 + (settings.inflation or 0.0)) ** later)
    study = at_exposure(study, new.years)
    files = tuple(map(fingerprint, data)) if isinstance(data, tuple) else ()
    update = _Update(study, settings.changed(years=new.years), new, data, files, keep_share, stage(progress, 0.1, 1))
    return update.replacing() if replace else update.adding(folder, all_new)


def _revalued(study: Study, factor: float) -> Study:
    if factor == 1:
        return study
    population = study.population
    amounts = {key: amount * factor for key in ("scale", "cap", "upper") if (amount := getattr(population, key))}
    try:
        return study.changed(
            population=population.changed(**amounts), pilot=study.pilot and revalued(study.pilot, factor)
        )
    except InputError as error:
        raise InputError(f"Inflation raises the scale to {stated(amounts['scale'])}, and then {error}") from None


@dataclass
class _Update:
    study: Study
    settings: PilotSettings
    new: NewData
    data: Data
    files: tuple[DataFile, ...]
    keep_share: bool
    progress: Progress

    def __post_init__(self) -> None:
        self.population, self.old = self.study.population, self.study.pilot
        self.tail = self.new.tail(self.population)

    def replacing(self) -> Addition:
        before, period, known = self._old_count(), self.new.pilot.period, self.old and self.old.yearly
        if period and known and (missing := known.period - period).years > 0.5:
            raise InputError(f"These data leave out {missing}, so they do not hold everything so far. Fit them afresh.")
        if "units" not in self.settings.plain:
            ask_about_units(self.study, self.new, self._weight(whole=True))
        if self.tail.n < before and not (period and known):
            raise InputError(
                f"These data have {self.tail.n:,} values in the tail and the study has {before:,}, so they cannot "
                "hold everything so far. Add only the new ones."
            )
        settings = self._at_threshold(self.settings).changed(files=self.files, period=period and str(period))
        result = run_pilot(settings, self.progress, data=self.data)
        if result.summary is None:
            raise InputError(f"The fit gives no prior. {result.prior_problem}")
        rate, added = rate_in(result.summary), self.tail.n - before
        study = self._finished(result.summary, settings, result.prior, rate, added)
        again = restatement(self.old, before, self.new, self.tail.scale)
        return self._addition(study, added, True, rate is not None, self._shares(), again)

    def adding(self, folder: Path | None, all_new: bool) -> Addition:
        paths, old = self._old_paths(folder), self.old
        self._refuse_repeats(paths, all_new)
        if "units" not in self.settings.plain:
            ask_about_units(self.study, self.new, self._weight())
        shares = pooled_shares(self.study, self._shares())
        settings, pilot = self._refitted(paths)
        refitted = pilot is not None
        if pilot is None and old is not None:
            pilot = self._merged(old)
        is_counted = old and old.events_per_year and pilot and pilot.yearly and pilot.yearly.counts
        share = self._share_of(pilot)
        rate = rate_in(pilot, share) if is_counted and share else self._updated_rate()
        study = self._finished(pilot, settings, self._updated_prior(pilot), rate, self.tail.n)
        return self._addition(study, self.tail.n, refitted, rate is not None, shares, None)

    def _share_of(self, pilot: PilotSummary | None) -> float | None:
        """The study's tail over the pilot's. None if it starts beyond the thresholds that the pilot keeps."""
        scale = self.population.scale or 0.0
        if pilot and math.isclose(pilot.scale, scale):
            return 1.0
        return fit.share if pilot and (fit := fit_from(pilot, scale, "pareto")) else None

    def _shares(self) -> Shares | None:
        return None if self.keep_share else new_shares(self.study, self.new, self.settings)

    def _addition(
        self, study: Study, added: int, refitted: bool, has_rate: bool, shares: Shares | None, again: Restatement | None
    ) -> Addition:
        earlier_share = None
        if shares and shares.tail_share:
            study, earlier_share = with_shares(study, shares), self.population.tail_share
        return Addition(study, added, self.new.checksum, refitted, has_rate, earlier_share, again)

    def _old_count(self) -> int:
        """Of the earlier data's values in the study's tail."""
        if self.old is None:
            return sum(look.added or 0 for look in self.study.looks)
        sizes = [(self.old.scale, self.old.n)]
        sizes += [(point.threshold, point.n) for point in self.old.profile]
        return min(sizes, key=lambda pair: abs(pair[0] - (self.population.scale or 0.0)))[1]

    def _old_paths(self, folder: Path | None) -> tuple[Path, ...] | None:
        """None if there are earlier data that cannot be read again."""
        if self.old is None and not self.study.looks:
            return ()
        with suppress(InputError):
            return tuple(find_again(file, folder) for file in (self.study.data or PilotSettings()).files) or None
        return None

    def _refuse_repeats(self, paths: tuple[Path, ...] | None, all_new: bool) -> None:
        known = self.study.data or PilotSettings()
        if paths != () and {file.sha256 for file in known.files} & {file.sha256 for file in self.files}:
            raise InputError("This file is the study's data already. Choose the file of the new values.")
        if all_new:
            return
        if self.old and self.old.yearly and self.new.pilot.period:
            self.new.refuse_overlap(self.old.yearly.period)
            return
        if paths:
            self.new.refuse_repeats_of(read_sample(paths, known), self.population.scale or 0.0)
        if self.old is not None:
            self.new.refuse_likely_repeats_of(self.old, self.new.tail(population_of(self.old)).n)

    def _at_threshold(self, settings: PilotSettings) -> PilotSettings:
        """The study's tail and model stay as they are, whatever these data alone would suggest."""
        population = self.population
        counts = population.values == "counts" if population.step is None else None
        upper = population.upper if population.family.IS_BOUNDED else None
        return settings.changed(
            scale=population.scale, model=population.model, upper=upper, step=population.step, counts=counts
        )

    def _refitted(self, paths: tuple[Path, ...] | None) -> tuple[PilotSettings, PilotSummary | None]:
        """The settings of all data so far, and their fit if all can be read as one."""
        known = self.study.data if self.study.data and paths != () else self.settings
        is_complete = bool(self.files) and (paths == () or bool(known.files))
        period = self.new.pilot.period if known.dates else None
        files = (*known.files, *self.files) if is_complete else None
        settings = self._at_threshold(known).changed(files=files, simulate=None, period=period and str(period))
        codes = tuple(dict.fromkeys(known.missing + self.settings.missing))
        settings = settings.changed(missing=codes, undated=known.undated or self.settings.undated)
        settings = settings.changed(**{key: getattr(self.settings, key) for key in ("years", "rate_from", "plain")})
        if paths is not None and (not paths or isinstance(self.data, tuple)):
            data = (*paths, *self.data) if isinstance(self.data, tuple) else self.data
            with suppress(InputError):  # the files' columns may differ, or the first few values be too few to fit
                result = run_pilot(settings, self.progress, data=data)
                if self.old is None or result.fit.rows.total == self.old.values + self.new.pilot.rows.total:
                    return settings, result.summary
        return settings, None

    def _weight(self, whole: bool = False) -> float | None:
        """The years that the new data add, or that all data cover, as if at the exposure that is planned for."""
        period, told, old = self.new.pilot.period, self.settings.period, self.old and self.old.yearly
        if period is None:
            return Period.parse(told).years if isinstance(told, str) else told
        added = period - old.period if old and not whole else period
        if not added:
            return 0.0
        return float(YearlyCounts.parse({"covers": str(added), "years": self.new.years}).weights.sum())

    def _merged(self, old: PilotSummary) -> PilotSummary:
        tail, span, pilot = self.new.tail(population_of(old)), self._weight(), self.new.pilot
        fields: dict[str, Any] = {"values": old.values + pilot.rows.total}
        if old.largest is not None:
            fields["largest"] = max(old.largest, to_digits(pilot.shown(pilot.rows.values[-1]), 2))
        if old.held is not None:
            fields["held"] = old.held + tail.n
        if old.yearly and old.yearly.counts and pilot.period:
            new = self.new.rows_in_tail(population_of(old))[0]
            assert new.years is not None
            years = np.append(old.yearly.period.calendar_years, new.years)
            counts = np.append(old.yearly.counts, np.ones(new.size) if new.frequencies is None else new.frequencies)
            yearly = count_by_year(years[counts > 0], counts[counts > 0], pilot.period, self.new.years)
            fields |= rate_fields(rate_of(yearly, self.settings))
        elif old.events_per_year and old.rate_basis and span is not None:
            rate, basis = pooled_rate(old.events_per_year, old.rate_basis, tail.n, span)
            uncounted = YearlyCounts(covers=str(pilot.period), years=self.new.years) if pilot.period else None
            fields |= {"events_per_year": rate, "rate_basis": basis, "yearly": uncounted}
        return merged(old, tail).changed(**fields)

    def _updated_rate(self) -> tuple[float, int] | None:
        """A rate with no basis is exact, and stays unless the new count contradicts it."""
        span, count, rate = self._weight(), self.tail.n, stated_rate(self.study)
        basis = self.study.recruitment.rate_basis if self.study.recruitment else None
        if span is None:
            return None
        if rate and basis:
            return pooled_rate(rate, basis, count, span)
        if not (count and span):
            return None
        if rate and not is_surprising(count, rate * span):
            return None
        return count / span, count

    def _updated_prior(self, pilot: PilotSummary | None) -> GammaMoments | None:
        """The prior times the likelihood of the new values alone, so that nothing in the prior counts again."""
        prior, old = self.study.priors.index, self.old
        if prior is None or prior.law.is_fixed or not self.tail.n:
            return None
        model, power = self.population.tail_model, 1.0
        if self.population.family.HAS_LOCAL_INDEX:
            estimate = kept_estimate(pilot) if pilot and is_fitted_as(pilot, self.population) else None
            if estimate and old and math.isclose(prior.law.mean, old.prior_mean or 0.0, rel_tol=1e-6):
                return estimate.prior(old.trust)
            if estimate:
                model = self.population.changed(
                    local_index=estimate.scale / float(estimate.law.stated(estimate.scale)[1])
                ).tail_model
            power = 1 - 1 / (2 + 2 / prior.law.quantile(0.5))  # what is left of ξ's information when σ is fitted too
        return posterior(prior.law, lambda indices: power * log_likelihood(self.tail, model, indices))

    def _finished(
        self,
        pilot: PilotSummary | None,
        settings: PilotSettings,
        prior: GammaMoments | None,
        rate: tuple[float, int] | None,
        added: int,
    ) -> Study:
        study, document = self.study, self.study.to_document()
        # Only what was held stays held. A pilot that was not may be the benchmark, and must not be data as well.
        recruitment = document.setdefault("recruitment", {})
        recruitment["held"] = max((study.recruitment or Recruitment()).held + added, 0)
        if prior is not None and study.priors.index is not None:
            document["priors"]["index"] = {"family": "gamma", **prior._asdict(), "above": study.priors.index.above}
            pilot = pilot and pilot.changed(prior_mean=prior.mean, prior_variance=prior.variance)
        if pilot and pilot.sigma and is_fitted_as(pilot, self.population):
            document["population"]["local_index"] = pilot.scale / pilot.sigma
        if pilot and pilot.dispersion and (share := self._share_of(pilot)) and rate == rate_in(pilot, share):
            document["population"]["dispersion"] = dispersion_in(pilot, share)
        if rate is not None:
            set_fact(document, "events_per_year", stated_rate(study), rate[0])
            if not (study.recruitment and study.recruitment.states_survey):
                recruitment["rate_basis"] = rate[1]
        document |= {"pilot": pilot, "data": settings, "data_mark": settings.mark, "adopted": None}
        return Study.parse(document)
