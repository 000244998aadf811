"""From settings to a result, stage by stage: the one way in which window, command line and API fit a pilot."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.base.progress import Progress, no_progress, stage
from planner.base.rounding import to_digits
from planner.models.pareto import Pareto
from planner.pilot.fit import PilotFit, fit_prepared
from planner.pilot.history import fit_history
from planner.pilot.inference.rivals import fit_rivals
from planner.pilot.inference.verdicts import DOUBTFUL_BELOW
from planner.pilot.profile import tail_profile
from planner.pilot.published import Published
from planner.pilot.resampling.batches import random_stream
from planner.pilot.resampling.bootstrap import bootstrap
from planner.pilot.resampling.goodness_of_fit import goodness_of_fit
from planner.pilot.result import PilotResult
from planner.pilot.sample.prepare import Pilot, prepare
from planner.pilot.settings import PilotSettings
from planner.pilot.summarising import fit_to_summarise, prior_of, summary_of, with_prior
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.threshold.other_models import has_ordinary_range
from planner.pilot.time.claim_rate import count_by_year, rate_of
from planner.table.cells.table import Table
from planner.table.reading import read_pasted, read_tables
from planner.table.sample import LeftOutRows, Note, Sample
from planner.table.screening.screen import Screening, screen
from planner.table.selection import sample_from
from planner.table.settings import TableSettings, find_again

T = TypeVar("T")
Data = str | tuple[Path, ...] | Sample  # pasted text, files, or values that need no reading
_Taken = tuple[Pilot, LeftOutRows, tuple[Note, ...], Published | None]
_Parts = dict[str, Any]  # of a result


class Update(NamedTuple):
    """The stage that is about to run, and all that is known before it."""

    stage: str
    table: Table | None
    screening: Screening | None
    result: PilotResult | None


class Memory(list[tuple[object, Any]]):
    """Each finished stage's own settings and its outcome, in order. Only one run at a time may use it."""


def run_pilot(
    settings: PilotSettings,
    progress: Progress = no_progress,
    publish: Callable[[Update], object] | None = None,
    *,
    data: Data | None = None,
    folder: Path | None = None,
    memory: Memory | None = None,
    quick: bool = False,
    profile: bool = True,
) -> PilotResult:
    """Fits the data that the settings name, or `data` in their place. `quick` stops before any resampling.

    `folder` is the study's, where its files may be found again. With a `memory`, only the stages that a changed
    setting touches are run again. Whatever was found before an InputError or a Question has been published.
    Without `profile`, the fits from other thresholds are made only to find a mend for a misfit.
    """
    run = _PilotRun(settings, progress, publish or (lambda _: None), memory)
    result = run.fit(*run.take_sample(data, folder))
    return result if quick else run.conclude(result, profile)


def refitted(result: PilotResult, settings: PilotSettings) -> PilotResult:
    """The same rows, fitted by other settings."""
    run = _PilotRun(settings, no_progress, lambda _: None, None)
    return run.conclude(run.fit(result.fit.pilot, result.left_out, result.notes, result.published), profile=True)


@dataclass
class _PilotRun:
    settings: PilotSettings
    progress: Progress
    publish: Callable[[Update], object]
    memory: Memory | None
    stages_done: int = 0
    table: Table | None = None
    screening: Screening | None = None
    result: PilotResult | None = None

    def _stage(self, name: str, key: object, work: Callable[[], T]) -> T:
        place, memory = self.stages_done, Memory() if self.memory is None else self.memory
        self.stages_done += 1
        if place < len(memory) and memory[place][0] == key:
            remembered: T = memory[place][1]
            return remembered
        # The old outcome goes first, so that two large ones are never held at once. Only the table stays until its
        # successor has been read, so that a file that cannot be read leaves the earlier data in place.
        if name != "reading":
            del memory[place:]
        self.progress(0.0)
        self.publish(Update(name, self.table, self.screening, self.result))
        outcome = work()
        memory[place:] = [(key, outcome)]
        return outcome

    def _extend(self, name: str, key: object, work: Callable[[], _Parts]) -> PilotResult:
        assert self.result is not None
        self.result = replace(self.result, **self._stage(name, key, work))
        return self.result

    def take_sample(self, data: Data | None, folder: Path | None) -> _Taken:
        settings = self.settings
        if not isinstance(data, Sample) and (data is not None or settings.files):
            key = data or settings.files, settings.reading_key
            self.table = table = self._stage("reading", key, lambda: self._read(data, folder))
            self.screening = self._stage(
                "screening", settings.screening_key, lambda: screen(table, settings, self.progress)
            )
            del table

        def take() -> _Taken:
            """One stage, so that the sample is not kept beside its sorted copy."""
            sample = data if isinstance(data, Sample) else self._sample()
            if self.memory is None:  # nobody will look at the table again, and it may be huge
                self.table = self.screening = None
            pa.default_memory_pool().release_unused()  # Arrow keeps freed pages, which NumPy cannot reuse
            table = None if sample.shares is None else Published.of(sample)
            return prepare(table.stand_in(sample) if table else sample, settings), sample.left_out, sample.notes, table

        reading = [getattr(settings, key) for key in (*TableSettings.model_fields, "tail_start")]
        return self._stage(
            "sampling",
            (data, settings.simulate, reading, settings.cap, settings.inflation, settings.period, settings.years),
            take,
        )

    def _read(self, data: str | tuple[Path, ...] | None, folder: Path | None) -> Table:
        if isinstance(data, str):
            return read_pasted(data, self.settings, self.progress)
        paths = data or tuple(find_again(file, folder) for file in self.settings.files)
        return read_tables(paths, self.settings, self.progress)

    def _sample(self) -> Sample:
        if self.screening is not None:
            return sample_from(self.screening, self.settings, self.progress)
        if (simulation := self.settings.simulate) is None:
            raise InputError("There are no data to fit. Open a file, paste some values, or simulate a sample.")
        sample = simulate_sample(simulation.index, simulation.scale, simulation.size, simulation.seed)
        return replace(sample, values=np.log10(sample.values), magnitudes=True) if self.settings.magnitudes else sample

    def fit(self, pilot: Pilot, left_out: LeftOutRows, notes: tuple[Note, ...], table: Published | None) -> PilotResult:
        settings, progress = table.settings(self.settings) if table else self.settings, self.progress
        parts = self._stage("fitting", (settings.fit_key, settings.rate_from), lambda: _fit(pilot, settings, progress))
        self.result = result = PilotResult(self.settings, left_out, notes, published=table, **parts)
        return self._extend("groups", (), lambda: _fit_groups(result, progress)) if pilot.groups else result

    def conclude(self, quick: PilotResult, profile: bool) -> PilotResult:
        settings, progress = self.settings, self.progress
        self._extend("resampling", (settings.resamples, settings.seed), lambda: _resample(quick, progress))
        result = self._extend("testing", profile, lambda: _test(quick, progress, profile))
        try:
            heavy = result if result.fit.estimate.is_heavy else _as_pareto(result)
            prior = prior_of(heavy)
            key = settings.prior_from, settings.whole_population, profile
            summary, latest = self._stage("summarising", key, lambda: _summarise(heavy, progress, profile))
            return replace(result, latest=latest, prior=prior, summary=with_prior(summary, result, prior))
        except InputError as error:  # the fit is still worth showing
            return replace(result, prior_problem=str(error))


def _fit(pilot: Pilot, settings: PilotSettings, progress: Progress) -> _Parts:
    fit = fit_prepared(pilot, settings, progress)
    parts: _Parts = {"fit": fit}
    if fit.tail.years is not None and pilot.period is not None:
        yearly = count_by_year(fit.tail.years, fit.tail.frequencies, pilot.period, settings.years)
        parts["rate"] = rate_of(yearly, settings)
    elif settings.period or settings.years:
        key = "period" if settings.period else "years"
        raise InputError("needs dated values. Name the column of dates, or remove it.", (key,))
    return parts


def _fit_groups(result: PilotResult, progress: Progress) -> _Parts:
    if not result.settings.is_strict:
        return {"history_problem": "Only strict Pareto is fitted group by group, so this model has no history."}
    try:
        return {"history": fit_history(result.fit, progress, result.settings.by or "")}
    except InputError as error:  # all the rows together are still worth fitting
        return {"history_problem": error.message}


def _resample(result: PilotResult, progress: Progress) -> _Parts:
    settings = result.settings
    if settings.resamples == 0 or result.published:
        return {}
    return {"resampled": bootstrap(result.fit, settings.resamples, settings.seed, progress)}


def _test(result: PilotResult, progress: Progress, profile: bool) -> _Parts:
    if result.published:
        return {"profile": result.published.profile(result.scale)}
    fit, settings = result.fit, result.settings
    parts: _Parts = {}
    if settings.is_strict and settings.resamples != 0:
        parts["goodness"] = goodness_of_fit(fit, settings.resamples, settings.seed, stage(progress, 0, 0.7))
        parts["p_value"] = parts["goodness"].p_value
    if settings.is_strict and not (has_ordinary_range(fit.rows) and has_ordinary_range(fit.tail)):
        return parts
    if not parts and not fit.is_searched:  # this test needs no resamples
        parts["p_value"] = fit.estimate.p_value
    if settings.is_strict:
        parts["rivals"] = fit_rivals(fit.estimate.sample, fit.pilot.magnitudes)
    least = min(replace(result, **parts).p_values.values(), default=1.0)
    if profile or least < DOUBTFUL_BELOW:
        points = tail_profile(fit, stage(progress, 0.7, 1))
        # The fit's own tests allow for a search, and stand for its row too.
        own = {"p_value": to_digits(max(least, 1e-99))} if settings.is_strict and "p_value" in parts else {}
        parts["profile"] = tuple(point.changed(**own) if point.threshold == fit.start else point for point in points)
    return parts


def _as_pareto(result: PilotResult) -> PilotResult:
    """A law that is not heavy has no index to plan with. The study keeps Pareto's fit instead, and lets it bend."""
    fit = result.fit.as_pareto
    return replace(result, fit=fit, resampled=None, p_value=fit.estimate.p_value)


def _summarise(result: PilotResult, progress: Progress, profile: bool) -> tuple[PilotSummary, PilotResult | None]:
    fit: PilotFit = fit_to_summarise(result)
    latest = None
    if fit is not result.fit:
        group = PilotResult(result.settings, result.left_out, result.notes, fit)
        resampled = _resample(group, stage(progress, 0, 0.4))
        latest = replace(group, **resampled, **_test(group, stage(progress, 0.4, 1), profile))
    return summary_of(latest or result), latest


def simulate_sample(index: float, scale: float, size: int, seed: int = 0) -> Sample:
    logs = np.log(scale) + Pareto(index).sample(random_stream(seed, 0), size)
    if logs.max() > np.log(1e250):
        raise InputError(f"An index of {stated(index)} gives values too large to hold. Choose a larger index.")
    source = f"Simulated with index {stated(index)}, scale {stated(scale)} and seed {seed}"
    return Sample(np.maximum(np.exp(logs), scale), np.arange(1, size + 1), source=source)
