"""A study's pilot at a glance: its fit beside the study's target, the summary that it kept, or why there is none."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.pilot.inference.verdicts import verdict_of
from planner.pilot.result import PilotResult
from planner.pilot.settings import PilotSettings
from planner.pilot.summarising import group_name, leading_result
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.plan.analysed import analyse
from planner.plan.plan import make_plan
from planner.present.finding import Finding, Mend
from planner.present.pilot.account import Digest, fit_digest, fit_headline, of_group
from planner.present.pilot.analysed import analysed_sentence
from planner.present.pilot.today import today_sentences
from planner.present.pilot.verdict import LAWS, OF_VERDICT, kept_verdict
from planner.present.vocabulary import Vocabulary
from planner.study.from_pilot import facts_to_ask, with_pilot
from planner.study.study import Study
from planner.table.questions import Question, Reply

_MOST_ANSWERS = 5


def study_digest(study: Study, whole: PilotResult, words: Vocabulary, dates: str | None) -> Digest:
    """The digest of the fit that the study would keep, with what that says of the study's own target."""
    result = leading_result(whole)
    digest, taken = fit_digest(result, words, dates, whole), if_taken(study, whole)
    today = _as_planned(study, whole) or (_today(taken) if taken else "")
    if taken and not taken.rests_on_the_law:
        digest = replace(digest, findings=tuple(map(_harmless, digest.findings)))
        if result.verdict in ("doubtful", "rejected"):
            digest = replace(
                digest, headline=of_group(group_name(result), "This tail bends, and the plan allows for it")
            )
    return replace(
        digest, today=of_group(group_name(result), today), prior=_prior(study, result, words) or digest.prior
    )


def _harmless(finding: Finding) -> Finding:
    """A misfit needs no mend where the plan lets the tail bend."""
    is_misfit = finding.kind in ("verdict", "ties") and finding.severity in ("problem", "caution")
    return replace(finding, severity="note", mends=()) if is_misfit else finding


def kept_digest(study: Study, pilot: PilotSummary, words: Vocabulary) -> Digest:
    """The digest from the study's summary alone."""
    sentence = (
        f"The study keeps a summary of {pilot.file or 'its data'}: {pilot.n:,} of {pilot.values:,} values at or above "
        f"{stated(pilot.scale)}, and a 95% interval from {words.show_index(pilot.low, 4)} to "
        f"{words.show_index(pilot.high, 4)}."
    )
    if pilot.published:
        sentence = f"The study keeps the {len(pilot.profile)} rows of {pilot.file or 'its table'}."
        return Digest("A published table", sentence, _today(study))
    verdict, text = verdict_of(min(pilot.p_values.values())) if pilot.p_values else None, kept_verdict(pilot, words)
    lines = (Finding("verdict", OF_VERDICT[verdict] if verdict else "note", text),) if text else ()
    headline = fit_headline(pilot.index, pilot.model, verdict, words)
    return Digest(of_group(pilot.group, headline), sentence, of_group(pilot.group, _today(study)), lines)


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


def _prior(study: Study, result: PilotResult, words: Vocabulary) -> str:
    """A prior that is just the fit needs no second interval."""
    kept, scale, model = study.pilot, study.population.scale, study.population.model
    if kept and kept == result.summary and scale is not None and (scale, model) != (kept.scale, kept.model):
        return f"The plan has moved from this fit to a {LAWS[model]} tail from {words.show_amount(scale, 6)}."
    if result.prior and not result.history and result.settings.trust == 1:
        if result.summary and result.summary.rejected:
            if result.summary.family.IS_STRICT and study.population.shape != "exact":
                return "It can still be the prior of a plan, which lets the tail bend."
            return "This fit is rejected. Mend it before you plan on it."
        return "The fit is complete, and can be the plan's prior."
    return ""


def _answered(answer: Reply, study: Study) -> Study:
    return study.changed(data=answer.apply(study.data or PilotSettings()))


def if_taken(study: Study, result: PilotResult) -> Study | None:
    """The study with this fit as its pilot. None where a target needs a fact, such as the rate, that it lacks."""
    if is_in_study(study, result):
        return study
    with suppress(InputError):
        return with_pilot(study, result, dict.fromkeys(facts_to_ask(study, result)))
    return None


def _as_planned(study: Study, result: PilotResult) -> str:
    """Once the study's own data are as many as its plan needs, the planned analysis gives its result."""
    if not (study.population.may_bend and study.halvings and is_in_study(study, result)) or result.published:
        return ""
    plan = make_plan(study)
    if not plan.size or study.halvings.n < plan.size * study.design_effect:
        return ""
    with suppress(InputError):
        return " ".join(analysed_sentence(found) for found in analyse(study, result)[:2] if found.fit_top is not None)
    return ""


def _today(study: Study) -> str:
    """Of the first goal that is about more than the index or the law, which the headline has."""
    if study.pilot is None or (study.pilot.rejected and not study.population.may_bend):  # nothing worth quoting
        return ""
    places = (at for at, goal in enumerate(study.goals) if goal.TARGET.ASSUMES_THE_LAW and not goal.TARGET.IS_THE_INDEX)
    return next((" ".join(found) for place in places if (found := today_sentences(study, place))), "")
