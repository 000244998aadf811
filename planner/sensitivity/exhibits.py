"""The report's part on the saved sweeps and scenarios."""

from dataclasses import replace

from planner.base.errors import InputError
from planner.base.figure import Figure
from planner.base.progress import Progress, in_stages, no_progress, stage
from planner.base.tabular import ResultTable
from planner.sensitivity.comparison import scenario_sentence, scenario_table, solve_scenarios
from planner.sensitivity.grid import run_sweep
from planner.sensitivity.outcomes import is_closed_form
from planner.sensitivity.scenario_figures import scenario_figures
from planner.sensitivity.sweep_views import curves_figure, heat_figure, sweep_sentence, sweep_table
from planner.study.study import Study
from planner.study.sweep import Sweep

Exhibit = str | Figure | ResultTable
_PAGE_ROWS, _PAGE_COLUMNS, _SCENARIOS_ACROSS = 11, 5, 3


def exhibits(study: Study, progress: Progress = no_progress) -> list[Exhibit]:
    """Paragraphs, figures and page-sized tables: the saved sweeps, then the scenarios."""
    found: list[Exhibit] = []
    for place, share in in_stages(range(len(study.sweeps)), stage(progress, 0, 0.7)):
        found += _sweep(study, study.sweeps[place], place + 1, share)
    return found + (_scenarios(study, stage(progress, 0.7, 1)) if study.scenarios else [])


def _sweep(study: Study, sweep: Sweep, place: int, progress: Progress) -> list[Exhibit]:
    coarse = sweep if is_closed_form(study) else _coarser(sweep)
    try:
        grid = run_sweep(study, coarse, progress)
    except InputError:
        return [f"Saved sweep {place} is left out, as it no longer fits the study's inputs."]
    fewer = "" if coarse == sweep else " The report takes fewer steps over the saved ranges."
    heat = heat_figure(grid)
    figures = [curves_figure(grid), *([heat] if heat else [])]
    return [f"{grid.title}. {sweep_sentence(grid)}{fewer}", *figures, sweep_table(grid, _PAGE_ROWS, _PAGE_COLUMNS)]


def _coarser(sweep: Sweep) -> Sweep:
    """Only as many steps as the page's table shows, because each takes a numerical solve."""
    for key, most in (("first", 9 if sweep.second else _PAGE_ROWS), ("second", _PAGE_COLUMNS)):
        if span := getattr(sweep, key):
            sweep = sweep.with_value((key, "steps"), min(span.steps, most))
    return sweep


def _scenarios(study: Study, progress: Progress) -> list[Exhibit]:
    entries = solve_scenarios(study, stage(progress, 0, 0.5))
    if len(entries) == 1:
        return []
    figures = scenario_figures(entries, entries[0].plan.binding, stage(progress, 0.5, 1))
    tables = [
        scenario_table([entries[0], *entries[start : start + _SCENARIOS_ACROSS]])
        for start in range(1, len(entries), _SCENARIOS_ACROSS)
    ]
    tables[1:] = [replace(table, title=f"{table.title}, continued") for table in tables[1:]]
    paragraph = f"{scenario_sentence(entries)} {figures.left_out}".strip()
    return [paragraph, *tables, figures.against_n, figures.distributions]
