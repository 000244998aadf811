"""Adding new observations to a study: its prior, its pilot, its rate and its count in hand."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.base.formatting import percent, stated
from planner.base.progress import Progress, no_progress, stage
from planner.pilot.fitted_population import is_fitted_as, population_of
from planner.pilot.gamma_moments import GammaMoments
from planner.pilot.generalized_estimate import GeneralizedEstimate
from planner.pilot.pipeline import Data, run_pilot
from planner.pilot.round_numbers import to_digits
from planner.pilot.settings import PilotSettings
from planner.pilot.summarising import share_fields
from planner.pilot.summary import PilotSummary
from planner.pilot.survey import Shares
from planner.pilot.time.claim_rate import gap_question
from planner.plan.update.merging import log_likelihood, merged, revalued, worth_of
from planner.plan.update.new_data import NewData, ShareInDoubt, read_sample
from planner.plan.update.posterior import posterior
from planner.plan.update.rates import is_surprising, pooled_rate, rate_in, set_fact, stated_rate
from planner.study.recruitment import Recruitment
from planner.study.study import Study
from planner.table.settings import DataFile, find_again, fingerprint

_IMPOSSIBLE = 12.0  # values expected, where none came


@dataclass(frozen=True)
class Addition:
    study: Study
    added: int  # tail observations
    checksum: str
    refitted: bool  # all rows were at hand, so the pilot's tests and thresholds are of all of them
    rate_updated: bool
    share_updated: bool


def with_new_data(
    study: Study,
    data: Data,
    changes: Mapping[str, Any] | None = None,
    *,
    all_new: bool = False,
    replace: bool = False,
    keep_share: bool = False,
    folder: Path | None = None,
    progress: Progress = no_progress,
) -> Addition:
    """The data are read as the study's were, but for `changes` to those settings, where `period` is the new data's.

    Raises CountedTwice if they seem to repeat earlier ones. Then `all_new` says that they do not, and `replace` that
    they hold everything so far. Raises ShareInDoubt if they may bear on the tail's share. Then the change
    `whole_population` says that they do, and `keep_share` that they do not. `folder` is the study's.
    """
    if study.population.scale is None:
        raise InputError("is missing, and new data need it. Say where the tail starts.", ("population", "scale"))
    of_old_rows = {"omit_rows": None, "keep_rows": None, "period": None, "files": None, "simulate": None}
    settings = (study.data or PilotSettings()).changed(**of_old_rows | dict(changes or {}))
    last_year = study.pilot.last_year if study.pilot else None
    new = NewData.read(data, settings, study.pilot.calendar_years if study.pilot else set(), stage(progress, 0, 0.1))
    if any(look.checksum == new.checksum for look in study.looks):
        raise InputError("These values have been added to the study before. Choose the file of the new ones.")
    later = new.pilot.period[1] - last_year if new.pilot.period and last_year else 0
    # The threshold moves with prices, so that the old claims above it stay the same ones.
    study = _revalued(study, (1 + (settings.inflation or 0.0)) ** later)
    files = tuple(map(fingerprint, data)) if isinstance(data, tuple) else ()
    update = _Update(study, settings, new, data, files, keep_share, stage(progress, 0.1, 1))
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
        settings = self._at_threshold(self.settings).changed(files=self.files)
        result = run_pilot(settings, self.progress, data=self.data)
        if result.summary is None:
            raise InputError(f"The fit gives no prior. {result.prior_problem}")
        before = self._old_count()
        if self.tail.n < before:
            raise InputError(
                f"These data have {self.tail.n:,} values in the tail and the study has {before:,}, so they cannot "
                "hold everything so far. Add only the new ones."
            )
        rate = rate_in(result.summary)
        added = self._finished(result.summary, settings, result.prior, rate, self.tail.n - before, refitted=True)
        return _with_shares(added, self._new_shares(), self.study)

    def adding(self, folder: Path | None, all_new: bool) -> Addition:
        paths = self._old_paths(folder)
        self._refuse_repeats(paths, all_new)
        self._ask_about_gaps()
        self._refuse_another_range()
        shares = self._updated_shares()
        settings, pilot = self._refitted(paths)
        refitted, rate = pilot is not None, rate_in(pilot) if self.old else None
        if rate is None or self.old is None or self.old.events_per_year is None:
            rate = self._updated_rate()
        if pilot is None and self.old is not None:
            pilot = self._merged(self.old)
        added = self._finished(pilot, settings, self._updated_prior(pilot), rate, self.tail.n, refitted)
        return _with_shares(added, shares, self.study)

    def _new_shares(self) -> Shares | None:
        """A list of tail values alone says nothing of their share."""
        if self.keep_share or self.population.tail_share is None:
            return None
        rows, shares = self.new.pilot.rows, self.new.shares(self.population, self.settings)
        is_told = self.settings.whole_population or self.new.pilot.magnitudes
        if shares is None and not is_told and rows.total > 2 * self.tail.n:
            raise ShareInDoubt(
                f"The study puts {percent(self.population.tail_share)} of the population in the tail, and these data "
                f"have {self.tail.n:,} of {rows.total:,} values there. Are they a sample of the whole population?"
            )
        return shares

    def _updated_shares(self) -> Shares | None:
        """As with a rate, a share with no basis is exact, and stays unless the new data contradict it."""
        new, share = self._new_shares(), self.population.tail_share
        if new is None or share is None:
            return None
        how = self.study.recruitment
        if how and how.rate_basis and (how.states_survey or not stated_rate(self.study)):
            return Shares(share, self.population.mean_below or new.mean_below, how.rate_basis / share).pooled(new)
        return new if new.tail_share and is_surprising(new.basis, share * new.size) else None

    def _old_count(self) -> int:
        """Of the earlier data's values in the study's tail."""
        if self.old is None:
            return sum(look.added or 0 for look in self.study.looks)
        sizes = [(self.old.scale, self.old.n)]
        sizes += [(row.threshold, row.n) for row in self.old.thresholds]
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
        if paths:
            self.new.refuse_repeats_of(read_sample(paths, known), self.population.scale or 0.0)
        elif self.old is not None:
            self.new.refuse_likely_repeats_of(self.old, self.new.tail(population_of(self.old)).n)

    def _ask_about_gaps(self) -> None:
        """Years between the earlier data and the new may have had no claims, or may be missing."""
        added, gaps = self._new_years()
        if gaps and self.settings.period is None:
            raise gap_question(sorted(gaps), len(added | gaps))

    def _new_years(self) -> tuple[set[int], set[int]]:
        """The calendar years that the new data add, and those that they leave open. Claims reported late add none."""
        if (period := self.new.sample.period) is None:
            return set(), set()
        own, known = {*range(period[0], period[1] + 1)}, self.old.calendar_years if self.old else set()
        between = [*range(max(known) + 1, period[0]), *range(period[1] + 1, min(known))] if known else []
        gaps = {*between, *self.new.sample.gaps} - known
        return own - known - gaps, gaps

    def _refuse_another_range(self) -> None:
        """Values in other units, or reported from a higher threshold, would pass for a much changed tail."""
        prior, scale = self.study.priors.index, stated(self.population.scale or 0.0)
        if not self.tail.n:
            expected = (stated_rate(self.study) or 0.0) * (self._span() or 0.0)
            if expected > _IMPOSSIBLE and self.new.pilot.rows.values[-1] < self.tail.scale / 2:
                raise InputError(f"No new value comes near the scale, {scale}, as many should. Check the units.")
        elif prior is not None and not self.tail.counts:
            lowest = self.population.tail_model.at(prior.law.quantile(0.01)).hazard_at(self.tail.data.low.min())
            if self.tail.n * worth_of(self.tail) * lowest > _IMPOSSIBLE:
                raise InputError(
                    f"The new values start well above the scale, {scale}, so part of the tail is missing. "
                    "Check their units and the threshold that they are reported from."
                )

    def _at_threshold(self, settings: PilotSettings) -> PilotSettings:
        """The study's tail and model stay as they are, whatever these data alone would suggest."""
        population = self.population
        counts = population.values == "counts" if population.step is None else None
        upper = population.upper if population.model == "bounded" else None
        return settings.changed(
            scale=population.scale, model=population.model, upper=upper, step=population.step, counts=counts
        )

    def _refitted(self, paths: tuple[Path, ...] | None) -> tuple[PilotSettings, PilotSummary | None]:
        """The settings of all data so far, and their fit if all can be read as one."""
        known = self.study.data if self.study.data and paths != () else self.settings
        is_complete = bool(self.files) and (paths == () or bool(known.files))
        period = self.settings.period
        if paths != () and self.old and (known.period or period):
            period = (self.old.years or 0.0) + (self._span() or 0.0)
        files = (*known.files, *self.files) if is_complete else None
        settings = self._at_threshold(known).changed(files=files, simulate=None, period=period if known.dates else None)
        codes = tuple(dict.fromkeys(known.missing + self.settings.missing))
        settings = settings.changed(missing=codes, undated=known.undated or self.settings.undated)
        if paths is not None and (not paths or isinstance(self.data, tuple)):
            with suppress(InputError):  # the files' columns may differ, or the first few values be too few to fit
                data = (*paths, *self.data) if isinstance(self.data, tuple) else self.data
                result = run_pilot(settings, self.progress, data=data)
                if self.old is None or result.fit.rows.total == self.old.values + self.new.pilot.rows.total:
                    return settings, result.summary
        return settings, None

    def _span(self) -> float | None:
        """The years that the new data add."""
        if self.settings.period is not None or self.new.sample.period is None:
            return self.settings.period
        return len(self._new_years()[0])

    def _merged(self, old: PilotSummary) -> PilotSummary:
        tail, span, pilot = self.new.tail(population_of(old)), self._span(), self.new.pilot
        fields: dict[str, Any] = {"values": old.values + pilot.rows.total}
        if old.largest is not None:
            fields["largest"] = max(old.largest, to_digits(pilot.shown(pilot.rows.values[-1]), 2))
        if old.held is not None:
            fields["held"] = old.held + tail.n
        if old.events_per_year and old.rate_basis and span is not None:
            rate, basis = pooled_rate(old.events_per_year, old.rate_basis, tail.n, span)
            added, gaps = self._new_years()
            fields |= {
                "events_per_year": rate,
                "rate_basis": basis,
                "gaps": sorted({*old.gaps} - added | (gaps if span <= len(added) else set())),
                "years": (old.years or 0) + span,
                "last_year": pilot.period[1] if pilot.period else old.last_year,
            }
        return merged(old, tail).changed(**fields)

    def _updated_rate(self) -> tuple[float, int] | None:
        """A rate with no basis is exact, and stays unless the new count contradicts it."""
        span, count, rate = self._span(), self.tail.n, stated_rate(self.study)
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
        if self.population.model == "generalized":
            estimate = GeneralizedEstimate.kept_in(pilot) if pilot and is_fitted_as(pilot, self.population) else None
            if estimate and old and math.isclose(prior.law.mean, old.prior_mean or 0.0, rel_tol=1e-6):
                return estimate.prior(old.trust)
            if estimate:
                model = self.population.changed(local_index=estimate.local_index).tail_model
            power = 1 - 1 / (2 + 2 / prior.law.quantile(0.5))  # what is left of ξ's information when σ is fitted too
        return posterior(prior.law, lambda indices: power * log_likelihood(self.tail, model, indices))

    def _finished(
        self,
        pilot: PilotSummary | None,
        settings: PilotSettings,
        prior: GammaMoments | None,
        rate: tuple[float, int] | None,
        added: int,
        refitted: bool,
    ) -> Addition:
        study, document = self.study, self.study.to_document()
        # Only what was held stays held. A pilot that was not may be the benchmark, and must not be data as well.
        recruitment = document.setdefault("recruitment", {})
        recruitment["held"] = (study.recruitment or Recruitment()).held + added
        if prior is not None and study.priors.index is not None:
            document["priors"]["index"] = {"family": "gamma", **prior._asdict(), "above": study.priors.index.above}
            pilot = pilot and pilot.changed(prior_mean=prior.mean, prior_variance=prior.variance)
        if pilot and pilot.sigma and is_fitted_as(pilot, self.population):
            document["population"]["local_index"] = pilot.scale / pilot.sigma
        if refitted and pilot and pilot.dispersion:
            document["population"]["dispersion"] = pilot.dispersion
        if rate is not None:
            set_fact(document, "events_per_year", stated_rate(study), rate[0])
            if not (study.recruitment and study.recruitment.states_survey):
                recruitment["rate_basis"] = rate[1]
        document |= {"pilot": pilot, "data": settings, "data_mark": settings.mark, "adopted": None}
        updated = Study.parse(document)
        return Addition(updated, added, self.new.checksum, refitted, rate is not None, share_updated=False)


def _with_shares(added: Addition, shares: Shares | None, before: Study) -> Addition:
    if shares is None or not shares.tail_share:
        return added
    study, fields = added.study, share_fields(shares)
    document, how = study.to_document(), study.recruitment or Recruitment()
    document.setdefault("recruitment", {})
    for key in ("tail_share", "mean_below"):
        set_fact(document, key, getattr(before.population, key), fields[key])
    if not how.strata and (how.states_survey or not stated_rate(study)):
        document["recruitment"]["rate_basis"] = shares.basis
    pilot = study.pilot
    if pilot and pilot.tail_share and not pilot.events_per_year and is_fitted_as(pilot, study.population):
        pilot = pilot.changed(**fields)
    updated = Study.parse(document | {"pilot": pilot, "data": study.data})
    return Addition(updated, added.added, added.checksum, added.refitted, added.rate_updated, share_updated=True)
