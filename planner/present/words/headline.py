"""What must be collected, in the field's words: the headline, and the chain from it down to n."""

import math

from planner.base.formatting import capitalised, count, number
from planner.base.rounding import rounded_down
from planner.plan.horizon import horizon_of, is_beyond_horizon, size_at_horizon
from planner.plan.plan import Plan
from planner.plan.recruiting import Collection, collection_at, second_size, shortage_for
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.collection import approached, duration, has_response, money, past_years
from planner.present.words.promise import reach_phrase
from planner.present.words.requirement import A_FACTOR, briefly, reached_widths
from planner.present.words.targets import layer_name
from planner.study.design import Design
from planner.study.recruitment import Recruitment, recruitment_in_force
from planner.targets.layer import Layer


def observations(design: Design, n: int, noun: str = "observation") -> str:
    """A size in words, with the second group's if there is one, and with the groups' names if they have any."""
    second, pair = second_size(design, n), design.two_groups
    if pair is None or second == n:
        return count(n, noun) + (" in each group" if pair else "")
    if not second:
        return f"{count(n, noun)} in {pair.first_name or 'the new group'}"
    if pair.first_name and pair.second_name:
        return f"{count(n, noun)} in {pair.first_name} + {second:,} in {pair.second_name}"
    return f"{n:,} + {second:,} {noun}s"


def given_phrase(design: Design, words: Vocabulary) -> str:
    """What is given, as a noun phrase."""
    given, how = design.given, recruitment_in_force(design)
    assert given is not None
    if given.key == "budget" and how:
        return f"a budget of {money(how, given.amount)}"
    unit = {"n": _item(words), "invitations": approached(how or Recruitment(), words), "years": "year"}[given.key]
    more = "more " if how and how.held and given.key != "n" else ""
    return f"{number(given.amount, 6)} {more}{unit}{'' if given.amount == 1 else 's'}"


def _item(words: Vocabulary) -> str:
    """Outside the paper's setting, a bare "observations" would be read as the whole sample."""
    return "observation" if words.is_technical and words.item == "tail observation" else words.item


def _screens(design: Design, collection: Collection) -> bool:
    """Whether the effort is the units to approach. With a rate too, claims and what rests on the rate go by years."""
    waits = vocabulary(design).insures or any("events_per_year" in goal.as_target.facts() for goal in design.goals)
    return collection.invitations is not None and collection.how.states_survey and not (waits and collection.years)


def effort_phrase(design: Design, n: int, words: Vocabulary) -> str:
    """What a size takes, as a noun phrase: "67,593 invitations", "310 more large claims in 17.2 years"."""
    collection = collection_at(design, n)
    if collection is None or collection.shortage:
        return observations(design, n, _item(words))
    if collection.pool and collection.pool.bought and collection.groups[0].needed > collection.how.held:
        wait = f", and {duration(collection.years)} more" if collection.years else ""
        return f"{past_years(collection.how)} of a pool{wait}"
    if not collection.missing:
        return f"no more than the {collection.how.held:,} in hand"
    more = "more " if collection.how.held else ""
    if _screens(design, collection) and math.isfinite(invited := collection.invitations or 0):
        noun = approached(collection.how, words)
        pair = design.two_groups
        if pair and pair.second_n:
            return f"{count(int(invited), more + noun)} in {pair.first_name or 'the new group'}"
        in_all = " in all" if len(collection.groups) > 1 or noun == words.member else ""
        return count(int(invited), more + noun) + in_all
    if len(collection.groups) > 1 and design.design_effect == 1 and not more:
        missing = observations(design, n, _item(words))
    else:
        missing = count(collection.missing, more + _item(words))
    source = " from a pool" if collection.pool and not collection.pool.bought else ""
    return missing if collection.years is None else f"{missing}{source} in {duration(collection.years)}"


def headline(plan: Plan, words: Vocabulary, is_disputed: bool = False, is_addressed: bool = True) -> str:
    """The answer in one line. Nothing is called enough while a problem disputes it. A report's addresses nobody."""
    design, n = plan.design, plan.n
    if design.given is not None and plan.size is not None:
        if not plan.size:
            return capitalised(f"{given_phrase(design, words)} cannot secure one {_item(words)}")
        given = (
            observations(design, plan.size, _item(words)) if design.given.key == "n" else given_phrase(design, words)
        )
        return f"{capitalised(given)}: {_verdict(plan, plan.size, words, is_disputed)}"
    if within := _within_reach(plan, words):
        return within
    if n is None:
        goals = "this goal" if len(plan.goals) == 1 else "every goal"
        is_beyond = plan.solution.status == "beyond-limit"
        return "More than a billion observations" if is_beyond else f"No sample size meets {goals}"
    if shortage_for(design, n):
        return "There are too few units to meet this goal"
    collection = plan.collection
    if collection and not collection.missing and collection.groups[0].needed <= collection.how.held:
        verb = "may not be" if is_disputed else "are"
        return f"The {count(collection.how.held, _item(words))} in hand {verb} enough"
    if not is_addressed:
        return f"The study needs {effort_phrase(design, n, words)}"
    if collection and words.interviews and _screens(design, collection) and math.isfinite(collection.invitations or 0):
        invited = count(int(collection.invitations or 0), f"{'more ' if collection.how.held else ''}{words.member}")
        return f"{'Invite' if has_response(collection.how) else 'Interview'} {invited}"
    return f"You need {effort_phrase(design, n, words)}"


def _within_reach(plan: Plan, words: Vocabulary) -> str:
    """For the goal that takes longest, if that is beyond the horizon."""
    if not is_beyond_horizon(plan):
        return ""
    item = plan.goals[plan.binding]
    sizes, target = sizes_within_reach(plan.design), item.goal.as_target
    widths = reached_widths([(item.problem, size) for size in sizes.values()], words)
    said = [f"{width} {when}" for when, width in zip(sizes, widths, strict=True) if width]
    reach = ", ".join([*said[:1], *(later.removeprefix(A_FACTOR) for later in said[1:])])
    name = layer_name(target) if isinstance(target, Layer) else f"Goal {item.place + 1}"
    return reach and (f"Within {reach}" if len(plan.goals) == 1 else f"{name}: {briefly(reach)}")


def _verdict(plan: Plan, size: int, words: Vocabulary, is_disputed: bool) -> str:
    """On what is given. For one margin, the margin that it reaches says most."""
    if shortage_for(plan.design, size):
        return "more than exist"
    if plan.suffices(size):
        return "perhaps not enough" if is_disputed else "enough"
    item = plan.goals[0]
    reach = reach_phrase(item, size, words) if len(plan.goals) == 1 and item.goal.has_margin else ""
    return f"{reach}, not enough" if reach and not plan.adoption else "not enough"


def chain(plan: Plan, words: Vocabulary) -> tuple[str, ...]:
    """The steps from what is collected down to n. None where n is all there is to collect, or is out of reach."""
    design, collection, n = plan.design, plan.collection, plan.size
    if collection is None or not n or collection.shortage or is_beyond_horizon(plan):
        return ()
    groups, steps = collection.groups, []
    missing, needed = collection.missing, collection.needed
    sizes = " + ".join(f"{group.n:,}" for group in groups)
    bought = f" + {collection.pool.bought:,} bought" if collection.pool and collection.pool.bought else ""
    if not missing:
        return (f"{collection.how.held:,} in hand{bought}", f"n = {sizes} needed")
    if _screens(design, collection) and math.isfinite(invited := collection.invitations or 0):
        steps += [f"{int(invited):,} invited"] if has_response(collection.how) else []
        is_survey = has_response(collection.how) or words.interviews
        steps.append(count(round(collection.respondents), words.respondent if is_survey else words.member))
    elif collection.years is not None:
        steps.append(duration(design.given.years if design.given and design.given.years else collection.years))
    if splits := [group.split for group in groups if group.split and group.split.frame.has_formulas]:
        found = round(sum(float(split.observations.sum()) for split in splits)) + needed - missing
        return (*steps, count(found, words.item), f"worth n = {sizes} at random")
    if collection.pool:
        parts = [f"{missing:,} new", *([f"{collection.how.held:,} in hand"] if collection.how.held else [])]
        return (*steps, f"at least {' + '.join(parts)}{bought}", f"worth n = {sizes} of your own")
    if missing != needed:  # what the effort yields is random, and it is sized to make sure of this many
        steps.append(f"{'at least ' if steps else ''}{missing:,} new + {needed - missing:,} in hand")
    if needed == sum(group.n for group in groups):
        which = f" from {words.the_scale} up" * (words.item == words.member)
        return (*steps, f"n = {sizes} {words.item}s{which}") if steps else ()
    sure = "at least " if steps and missing == needed else ""
    return (*steps, sure + count(needed, words.item), f"worth n = {sizes} at random")


def sizes_within_reach(design: Design) -> dict[str, int]:
    """By when they are had: "today" for what is held, and "in 10 years"."""
    horizon = horizon_of(design)
    held = rounded_down(design.recruitment.held / design.design_effect) if design.recruitment else 0
    return {"today": held} | ({f"in {duration(horizon)}": size_at_horizon(design)} if horizon else {})
