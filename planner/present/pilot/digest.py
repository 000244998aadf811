"""A pilot at a glance: a headline, one sentence, and marked lines whose mends edit the study's data settings."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from planner.base.errors import InputError
from planner.base.formatting import capitalised, count, listing, number, stated
from planner.base.tabular import Cell, Percent, ResultTable
from planner.pilot.result import PilotResult
from planner.pilot.settings import PilotSettings
from planner.pilot.summary import PilotSummary
from planner.pilot.verdicts import verdict_of
from planner.present.finding import Finding, Mend, Severity, by_severity, refit
from planner.present.pilot import sentences
from planner.present.pilot.findings import IN_VERDICT, pilot_findings
from planner.present.pilot.kept import LAWS, kept_verdict
from planner.present.pilot.leading import group_name, leading_result
from planner.present.pilot.rivals import rival_p_values
from planner.present.pilot.rows import how_read
from planner.present.pilot.today import today_sentences
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.study.from_pilot import facts_to_ask, with_pilot
from planner.study.study import Study
from planner.table.questions import Answer, Question, quoted

_OF_VERDICT: dict[str, Severity] = {
    "consistent": "good",
    "borderline": "note",
    "doubtful": "caution",
    "rejected": "problem",
}
_SUSPECT_ROWS = {"unread": "Left out", "nines": "Data", "outweighs": "Data"}  # and their page
_BETTER = {"lognormal": "a lognormal", "cut-off": "one with a cut-off", "bound": "a bounded one"}
_MOST_ANSWERS = 5


@dataclass(frozen=True)
class Digest:
    headline: str = ""
    sentence: str = ""
    today: str = ""  # what the data say of the study's own target
    findings: tuple[Finding, ...] = ()  # a mend's `tab` names a page of the pilot
    details: tuple[str, ...] = ()
    prior: str = ""


def fit_digest(study: Study, result: PilotResult, words: Vocabulary, dates: str | None) -> Digest:
    """`dates` is the column that seems to hold them."""
    whole, result = result, leading_result(result)
    group = group_name(result)
    found = pilot_findings(result, words)
    lines = [*_on_the_law(result, found, words), *_on_the_rows(result), *_on_time(result, words, dates)]
    details = [*sentences.comparisons(result, words), *filter(None, [sentences.power_text(result, words)])]
    details += [note.text for note in result.notes if note.kind not in _SUSPECT_ROWS]
    for finding in found:
        is_pending = finding.kind == "scale-choice-ignored" and result.settings.resamples != 0
        if finding.kind in IN_VERDICT or is_pending:
            continue
        if finding.severity != "note" or finding.mends:
            lines.append(finding)
        else:
            details.append(finding.text)
    headline = _headline(result.index, result.settings.model, result.p_value, result.rival, words)
    if result.prior and result.summary and result.summary.history and result.settings.prior_from != "latest":
        headline += f". Expected next: {words.show_index(result.prior.mean)}"
    return Digest(
        _of_group(group, headline),
        ("All groups are taken together here. " if result.history and not group else "")
        + f"{sentences.result_sentence(result, words)} {how_read(whole, words)}".strip(),
        _of_group(group, _today_if_taken(study, whole)),
        tuple(sorted(by_severity(lines), key=lambda line: line.kind != "verdict")),
        tuple(details),
        _prior(study, result, words),
    )


def kept_digest(study: Study, pilot: PilotSummary, words: Vocabulary) -> Digest:
    """From the study's summary alone."""
    sentence = (
        f"The study keeps a summary of {pilot.file or 'its pilot'}: {pilot.n:,} of {pilot.values:,} values at or above "
        f"{stated(pilot.scale)}, and a 95% interval from {words.show_index(pilot.low, 4)} to "
        f"{words.show_index(pilot.high, 4)}."
    )
    severity = "note" if pilot.p_value is None else _OF_VERDICT[verdict_of(pilot.p_value, bool(pilot.rival))]
    verdict = kept_verdict(pilot, words)
    lines = (Finding("verdict", severity, verdict),) if verdict else ()
    headline = _headline(pilot.index, pilot.model, pilot.p_value, pilot.rival, words)
    return Digest(_of_group(pilot.group, headline), sentence, _of_group(pilot.group, _today(study)), lines)


def problem_digest(problem: InputError) -> Digest:
    """Why there is no fit, with a mend for each answer if it is a question."""
    if isinstance(problem, Question):
        mends = tuple(
            Mend(answer.label.strip('"'), partial(_answered, answer)) for answer in problem.answers[:_MOST_ANSWERS]
        )
        text = "Several columns hold numbers. Which is to be fitted?" if problem.kind == "column" else problem.text
        if len(problem.answers) > _MOST_ANSWERS or problem.kind == "column":
            text += " The form lists them all."
        return Digest("A question about these data", findings=(Finding("question", "caution", text, mends),))
    kind = PilotSettings.inputs().get(str(problem.path[0])) if problem.path else None
    text = f"“{kind.label}” {problem.message}" if kind else str(problem)
    return Digest("No fit yet", findings=(Finding("problem", "problem", text),))


def is_in_study(study: Study, result: PilotResult) -> bool:
    """Whether the study rests on this very fit. An update leaves the fit's own prior behind, so that may differ."""
    kept, found, prior = study.pilot, result.summary, study.priors.index
    if kept is None or found is None or prior is None or not math.isclose(prior.law.mean, kept.prior_mean or 0.0):
        return False
    return kept.changed(prior_mean=found.prior_mean, prior_variance=found.prior_variance) == found


def kept_table(pilot: PilotSummary, words: Vocabulary) -> ResultTable:
    shift, name = words.index_shift, capitalised(words.index)
    rows: list[tuple[Cell, ...]] = [
        ("Values", pilot.values),
        (words.labels.get("scale", "Scale"), pilot.scale),
        ("Values in the tail, n", pilot.n),
        (name, pilot.index + shift),
        ("Standard error", pilot.se),
        ("Design effect", pilot.design_effect),
        ("Trust in the pilot", Percent(pilot.trust)),
        *((f"{name} of group {place}", index + shift) for place, index in enumerate(pilot.history, 1)),
    ]
    return ResultTable("The saved fit", ("Quantity", "Value"), tuple(rows))


def _prior(study: Study, result: PilotResult, words: Vocabulary) -> str:
    """A prior that is just the fit needs no second interval."""
    kept, scale, model = study.pilot, study.population.scale, study.population.model
    if kept and kept == result.summary and scale is not None and (scale, model) != (kept.scale, kept.model):
        return f"The plan has moved from this fit to a {LAWS[model]} tail from {words.show_amount(scale, 6)}."
    if result.prior and not result.history and result.settings.trust == 1:
        if result.summary and result.summary.rejected:
            return "This fit is rejected. Mend it before you plan on it."
        return "The fit is complete, and can be the plan's prior."
    return sentences.prior_sentence(result, words)


def _of_group(group: str, text: str) -> str:
    return f"{group}: {text}" if group and text else text


def _headline(index: float, model: str, p_value: float | None, rival: str, words: Vocabulary) -> str:
    if math.isnan(index):
        return "This tail is not heavy"
    name = "index" if words.index == GENERAL.index else words.index  # the headline says Pareto already
    estimate = f"{name} {words.show_index(index)}"
    if model == "generalized":
        estimate = f"ξ {number(1 / index)}"
    if p_value is None or (verdict := verdict_of(p_value, bool(rival))) == "borderline":
        return estimate if estimate.startswith(("b-", "ξ")) else capitalised(estimate)
    law = f"{LAWS[model]} tail"
    if rival and verdict == "consistent":
        return f"A {law} is not rejected, but {_BETTER[rival]} fits better"
    return {
        "consistent": f"A {law} fits, with {estimate}",
        "doubtful": f"A {law} is doubtful, with {estimate}",
        "rejected": f"A {law} does not fit these data",
    }[verdict]


def _on_the_law(result: PilotResult, found: tuple[Finding, ...], words: Vocabulary) -> Iterator[Finding]:
    against = [finding for finding in found if finding.kind in IN_VERDICT]
    if text := sentences.verdict(result, words):
        severity = against[0].severity if against else _OF_VERDICT[result.verdict or "consistent"]
        if result.rivals and result.verdict != "rejected":
            text += f" {rival_p_values(result.rivals)}"
        mends = {mend.label: mend for finding in against for mend in finding.mends}
        yield Finding("verdict", severity, text, tuple(mends.values()))
    elif result.settings.resamples == 0:
        mend = refit("Test it", resamples=None)
        yield Finding("verdict", "caution", "Without resamples, the fit is not tested.", (mend,))
    else:
        yield Finding("verdict", "note", "The interval and the test of fit are not final until resampling ends.")


def _on_the_rows(result: PilotResult) -> Iterator[Finding]:
    for note in result.notes:
        if page := _SUSPECT_ROWS.get(note.kind):
            yield Finding(note.kind, "caution", note.text, (Mend("Show the rows", tab=page),))
    if reasons := [f"{len(rows):,} ({why.words})" for why, rows in result.left_out.by_reason().items()]:
        text = f"{count(len(result.left_out), 'row')} left out: {listing(reasons)}."
        yield Finding("left-out", "note", text, (Mend("Show them", tab="Left out"),))


def _on_time(result: PilotResult, words: Vocabulary, date_column: str | None) -> Iterator[Finding]:
    if rate := result.rate:
        yield Finding("rate", "note" if rate.trend is None else "caution", sentences.rate_text(result, words))
    elif date_column is not None and not result.settings.by:
        each = refit("Fit each year", by=date_column)
        if not words.interviews:
            mend = refit("Use the dates", dates=date_column)
            yield Finding("dates", "note", f"Column {quoted(date_column)} could give the yearly rate.", (mend, each))
        elif not any(rule.startswith(date_column) for rule in result.settings.where):
            text = f"Every year of column {quoted(date_column)} is pooled, so one fortune may count several times."
            yield Finding("years-pooled", "caution", text, (each,))
    if result.history:
        yield Finding("history", "note", sentences.history_text(result, words))


def _answered(answer: Answer, study: Study) -> Study:
    return study.changed(data=answer.apply(study.data or PilotSettings()))


def _today_if_taken(study: Study, result: PilotResult) -> str:
    """Nothing is said where the target needs a fact, such as the rate, that these data do not give."""
    if is_in_study(study, result):
        return _today(study)
    with suppress(InputError):
        return _today(with_pilot(study, result, dict.fromkeys(facts_to_ask(study, result))))
    return ""


def _today(study: Study) -> str:
    """Of the first goal that is about more than the index, which the headline has."""
    if study.pilot is None or study.pilot.rejected:  # a law that does not fit says nothing worth quoting
        return ""
    places = (at for at, goal in enumerate(study.goals) if getattr(goal.as_target, "UNIT", "number") != "number")
    return next((" ".join(found) for place in places if (found := today_sentences(study, place))), "")
