"""The terms in which a prior about the index is stated, as each field offers them."""

from contextlib import suppress

from planner.base.errors import InputError
from planner.base.formatting import capitalised
from planner.goals.goal import Goal
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.priors import index_terms
from planner.present.words.targets import target_name
from planner.priors.mixture import Mixture
from planner.priors.prior import Prior
from planner.priors.terms import TERMS
from planner.study.editing import fact_in_force
from planner.study.study import Study
from planner.targets.top_share import TopShare

GOALS_SHARE = "goal"  # a top share that is the goal's own


def _is_about(prior: Prior, goal: Goal) -> bool:
    share = goal.quantity
    is_same = isinstance(share, TopShare) and (prior.meaning, prior.top) == (share.meaning, share.top)
    return is_same and prior.terms == "top-share"


def chosen_terms(prior: Prior, goal: Goal) -> str:
    return GOALS_SHARE if _is_about(prior, goal) else prior.terms


def terms_options(prior: Prior, goal: Goal, words: Vocabulary) -> dict[str, str]:
    """Where the goal is a top share, that is the one on offer. Any other is named in full."""
    offered, labels = words.terms, dict(TERMS)
    if not words.is_technical:
        labels |= {index_terms(words): capitalised(words.the_index), "xi": f"The shape ξ (1/{words.index})"}
    labels["top-share"] = f"A top share of the {'whole population' if prior.meaning == 'population' else 'tail'}"
    if isinstance(goal.quantity, TopShare):
        offered = tuple(GOALS_SHARE if key == "top-share" else key for key in offered)
        labels[GOALS_SHARE] = capitalised(target_name(goal.quantity, words))
        labels["top-share"] = capitalised(target_name(TopShare(prior.meaning, prior.top), words))
    return {key: labels[key] for key in (*offered, chosen_terms(prior, goal))}


def with_terms(prior: Prior, terms: str, study: Study, goal: Goal) -> Prior:
    """The same belief in other terms."""
    if terms == chosen_terms(prior, goal):
        return prior
    share, population = goal.quantity, study.population
    if terms == GOALS_SHARE and isinstance(share, TopShare):
        return _about_share(prior, share, study, goal)
    if terms == "top-share" and vocabulary(study).interviews and population.mean_below is not None:
        with suppress(InputError):
            return _about_share(prior, TopShare("population"), study, goal)
    return prior.restated(terms=terms)


def _about_share(prior: Prior, share: TopShare, study: Study, goal: Goal) -> Prior:
    facts = {key: fact_in_force(study, goal, key) for key in share.facts()}
    if None in facts.values() or any(getattr(study.population, key) != fact for key, fact in facts.items()):
        raise InputError("A prior about a share of the whole population needs that population's own tail share.")
    plain = prior.restated(terms="index") if prior.terms == "top-share" else prior
    return plain.changed(meaning=share.meaning, top=share.top, **facts).restated(way=None, terms="top-share")


def without_idle_facts(prior: Prior) -> Prior:
    """Only a share of the whole population carries that population's facts."""
    if prior.terms == "top-share" or prior.meaning == "tail":
        return prior
    return prior.changed(meaning=None, tail_share=None, mean_below=None)


def following_goal(study: Study, goal_index: int) -> Study:
    """A prior about a top share is restated for the share that the goal now asks about. The belief stays the same."""
    goal, prior = study.goals[goal_index], study.priors.index
    if prior is None or not isinstance(goal.quantity, TopShare):
        return study
    parts = prior.parts if isinstance(prior, Mixture) else (prior,)
    with suppress(InputError):  # it then stays as it is, named in full
        moved = [with_terms(part, GOALS_SHARE, study, goal) if part.terms == "top-share" else part for part in parts]
        if moved != list(parts):
            restated = prior.changed(parts=moved) if isinstance(prior, Mixture) else moved[0]
            return study.with_value(("priors", "index"), restated)
    return study
