"""The years that dated rows cover, and the rows whose date is missing or stands for a missing one."""

from collections.abc import Callable, Iterable

import numpy as np

from planner.base.formatting import count
from planner.table.parsing.categories import NEITHER
from planner.table.questions import Answer, Question, plain_answer
from planner.table.sample import Mask, Places
from planner.table.settings import TableSettings

Period = tuple[tuple[int, int], tuple[int, ...]]
_SURPRISING = 12  # rows expected, where there are none


def _breaks(counts: Places) -> tuple[Places, Places]:
    """The years that have rows, and the places among them after which chance leaves no such gap."""
    years = np.flatnonzero(counts)
    gaps, span = np.diff(years) - 1, np.ptp(years) + 1
    return years, np.flatnonzero(-counts.sum() * np.log1p(-gaps / span) > _SURPRISING)


def _stray_years(dated: Places) -> set[int]:
    """Those cut off from the main run of years: with next to no rows, or alone and far away."""
    if not (counts := np.bincount(dated[dated != NEITHER])).size:
        return set()
    years, breaks = _breaks(counts)
    runs = np.split(years, breaks + 1)
    main = max(runs, key=lambda run: (len(run), counts[run].sum()))
    stray = set()
    for run in runs:
        is_far = len(run) == 1 and np.abs(main - run[0]).min() > 5
        if is_far or counts[run].sum() < 0.1 * np.median(counts[main]):
            stray.update(run.tolist())
    return stray


def settle_dates(
    years: Places,
    used: Mask,
    covered: Mask,
    files: Iterable[slice],
    settings: TableSettings,
    place: Callable[[int], str],
) -> Places:
    """Each row's year or NEITHER, once the user has said what becomes of undated rows. `covered` show the period."""
    settled = years.copy()
    if "dates" not in settings.plain and (among_all := _stray_years(years[covered])):
        for span in files:  # a file of one year is no stray, and nor is a late claim of another file's years
            stray = among_all & _stray_years(years[span][covered[span]])
            settled[span][np.isin(years[span], list(stray))] = NEITHER
    rows = np.flatnonzero(used & (settled == NEITHER))
    if settings.undated == "omit" or not 0 < rows.size < np.count_nonzero(used):
        return settled
    known, strays = settled[used & (settled != NEITHER)], rows[years[rows] != NEITHER]
    if settings.undated == "spread":  # in the years' own proportions, and regardless of the rows' order
        shares = (np.random.default_rng(0).permutation(rows.size) + 0.5) / rows.size
        settled[rows] = np.sort(known)[(shares * known.size).astype(np.intp)]
    elif strays.size or rows.size > max(1, 0.01 * known.size):
        answers = [Answer("Count in those years", {"undated": "spread"}), Answer("Leave out", {"undated": "omit"})]
        row, others = int((strays if strays.size else rows)[0]), count(rows.size - 1, "more row")
        text = f"is dated {years[row]}, which may be a placeholder or a slip" if strays.size else "has no date"
        text += f", and {others} may lack a true date" if rows.size > 1 else ""
        text = f"R{place(row)[1:]} {text}. The rest run from "
        text += f"{known.min()} to {known.max()}. Leaving out what belongs to those years lowers the yearly rate."
        answers += [plain_answer("dates", f"{years[row]} is right")] if strays.size else []
        raise Question("dates", text, answers, (rows + 1).tolist())
    return settled


def period_of(years: Places, set_aside: Iterable[int] = ()) -> Period:
    """The first and last year, and those between that may not be covered: empty against the odds, or set aside."""
    counts = np.bincount(years[years != NEITHER])
    present, breaks = _breaks(counts)
    gaps = {year for year in set_aside if present[0] < year < present[-1] and not counts[year]}
    for before, after in zip(present[breaks], present[breaks + 1], strict=True):
        if min(counts[before], counts[after]) * (after - before - 1) > _SURPRISING:
            gaps.update(range(before + 1, after))
    return (int(present[0]), int(present[-1])), tuple(sorted(gaps))
