"""Step 1: the question, and how good its answer must be."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from planner.base.errors import InputError
from planner.base.formatting import number
from planner.base.inputs import Choice, Flag, Number
from planner.forms import groups
from planner.forms.change import change_items, change_keys, with_first_change
from planner.forms.items import Item, Section, Values, choice, item_of
from planner.forms.margin import margin_items, with_typed_width, with_unit
from planner.forms.population import facts_asked
from planner.forms.rival import rival_items, rival_keys
from planner.forms.terms import following_goal
from planner.goals.assembly import methods_for, needed_facts
from planner.goals.goal import CRITERIA, Goal
from planner.goals.questions import GoalQuestion, all_questions, question_of, revised
from planner.models.population import LOCAL_FACTS
from planner.present.limits import limits_of
from planner.present.vocabulary import Vocabulary, heading_word, vocabulary
from planner.present.words.goals import methods_offered
from planner.present.words.priors import in_field_terms, parameter_name
from planner.present.words.questions import offered_questions, question_label, question_topic
from planner.present.words.rivals import own_parameters_sentence
from planner.priors.fixed import Fixed
from planner.priors.mixture import Mixture
from planner.priors.prior import tidy
from planner.study.editing import FIRST_FACTS, with_goal, with_population, with_question
from planner.study.from_pilot import baseline_keys, pilots_rival
from planner.study.study import Study
from planner.targets.change import Change
from planner.targets.hypotheses import IndexTest, TwoGroupTest
from planner.targets.layer import Layer
from planner.targets.level import TailLevel

_USUAL_B_VALUE = 1.0
_FIRST_EFFECT = 0.85  # the index to detect, over the null
_PLAIN_CRITERIA = {"mean": "On average over the prior", "quantile": "With a stated assurance"}


def goal_section(study: Study, goal_index: int) -> Section:
    goal, words = study.goals[goal_index], vocabulary(study)
    items = [_question_item(study, goal, words), *_target_items(study, goal, words)]
    analysis, precision = _analysis_items(study, goal, words), _precision_items(goal, words)
    precision += [] if study.problem(goal).is_certain else _criterion_items(goal, words)
    items += analysis + precision if words.is_technical else precision + analysis
    if words.interviews and goal.quantity:  # whether a level or a change is wanted settles what follows
        first = {"question", *goal.quantity.keys()}
        leading = [item for item in items if item.key in first]
        loss = [
            item.joined("judged by") if len(leading) > 1 and not item.is_rare else item
            for item in items
            if item.key == "loss"
        ]
        items = [*leading, *loss, *(item for item in items if item.key not in (*first, "loss"))]
    return Section(items, partial(_edited, goal_index), _note(study, goal, words), f"goals.{goal_index}")


def _note(study: Study, goal: Goal, words: Vocabulary) -> str:
    target, index = goal.as_target, groups.expected_index(study)
    if (within := target.equivalence_factor) and index:
        ratio = parameter_name("ratio", words)
        return f"At {words.show_index(index)}, the margin is a factor of {number(within, 4)} in the {ratio}."
    return own_parameters_sentence(study.problem(goal), words)


def _question_item(study: Study, goal: Goal, words: Vocabulary) -> Item:
    """The long list of every question has headings; a field's short one has its usual question first."""
    questions, options = offered_questions(study), dict[str, str]()
    for topic in dict.fromkeys(map(question_topic, questions)) if words.is_technical else [""]:
        options |= {f"#{topic}": topic} if topic else {}
        options |= {item.key: question_label(item, words) for item in questions if topic in ("", question_topic(item))}
    return Item("question", Choice("Question", "What the study is meant to find out.", options), question_of(goal).key)


def _target_items(study: Study, goal: Goal, words: Vocabulary) -> list[Item]:
    target, fixed = goal.as_target, question_of(goal).fixes
    items = {key: item_of(goal, key, words) for key in target.keys() if key not in fixed}  # noqa: SIM118
    if isinstance(target, Layer):
        cover = replace(items["cover"], blank="unlimited", caption="Layer")
        return [cover, items["attachment"].joined("xs")]
    if "alpha" in items and not words.is_technical:  # where α is the exponent
        items["alpha"] = item_of(goal, "alpha", words, label="Significance level")
    if target.HAS_TWO_GROUPS:
        return _two_group_items(study, items, words)
    if not target.ASSUMES_THE_LAW:
        return rival_items(study, goal, items, words)
    if isinstance(target, IndexTest) and not words.is_technical:
        items["null"] = _null_item(target, words)
    if isinstance(goal.quantity, TailLevel) and "return_period" in items:
        items["return_period"] = item_of(goal, "return_period", words, label="Return period")
        items["return_period"] = items["return_period"].captioned("Return period, years")
    if isinstance(goal.quantity, TailLevel) and "meaning" in items:
        items["meaning"] = _level_meaning(items["meaning"], words)
    return change_items(study, target, items, words) if isinstance(target, Change) else list(items.values())


def _level_meaning(item: Item, words: Vocabulary) -> Item:
    assert isinstance(item.kind, Choice)
    options = {key: label for key, label in item.kind.options.items() if key in words.meanings or key == item.value}
    return replace(item, kind=replace(item.kind, options=options))


def _null_item(target: IndexTest, words: Vocabulary) -> Item:
    bounds = f"Up to {words.show_index(2)} the variance is infinite, and up to {words.show_index(1)} the mean."
    help = f"The value of {words.the_index} under the null hypothesis. {bounds if words.index != 'b-value' else ''}"
    kind = Number(f"Null {words.index}", help.strip(), low=words.quoted(0))
    return Item("null", kind, tidy(words.quoted(target.null)), caption="Test against")


def _two_group_items(study: Study, items: dict[str, Item], words: Vocabulary) -> list[Item]:
    first = replace(items.pop("first_name"), blank="a name", caption="Names, if you like")
    second = replace(items.pop("second_name"), blank="a name").joined("and")
    caption = heading_word(f"{(second.value or 'second group')[:24]} has")
    items["second_n"] = replace(items["second_n"], blank=f"no {words.item}s yet", caption=caption)
    index = groups.expected_index(study)
    if not words.is_technical:
        side = items["alternative"]
        help = f"The alternative hypothesis. A lower {words.index} is a heavier tail."
        items["alternative"] = replace(side, kind=Choice("To show that", help, _sides(first.value, words)))
    if "within" in items and index:
        help = f"Equivalent {words.indices} differ by at most this, at the value that you expect of the first group."
        margin = float(f"{(items['within'].value - 1) * index:.9g}")
        items["within"] = Item("agreement", Number(heading_word(f"{words.indices} agree to within"), help), margin)
    elif "within" in items and not words.is_technical:
        less_one = ", each less 1," if words.quotes_exponent else ""
        help = f"Equivalent {words.indices}{less_one} have a ratio between 1 over this, and this."
        items["within"] = replace(items["within"], kind=replace(items["within"].kind, help=help))
    return [*items.values(), first, second]


def _sides(name: str | None, words: Vocabulary) -> dict[str, str]:
    """A higher top share is a lower index, so each side says what it means for the tail."""
    who = heading_word(name[:24] if name else "the first")
    sides = f"{who} is more unequal", f"{who} is less unequal"
    if not words.interviews:
        sides = f"{who} has the lower {words.index} (heavier)", f"{who} has the higher {words.index} (lighter)"
    return {"two-sided": "They differ", "less": sides[0], "greater": sides[1], "equivalent": "They are equivalent"}


def _analysis_items(study: Study, goal: Goal, words: Vocabulary) -> list[Item]:
    offered, declared = methods_for(goal, study.population), goal.inputs()
    has_waves = words.has_samples or goal.quantity is None or goal.is_test
    losses = {loss: goal.loss_label(loss) for loss in offered if has_waves or loss != "type-ii"}
    methods = methods_offered(goal, study.population)
    loss = choice("loss", declared["loss"].label, declared["loss"].help, losses, goal.loss)
    method = choice("method", declared["method"].label, declared["method"].help, methods, goal.method)
    # Actuaries choose between blending with a benchmark and not, so they see the method.
    is_usual = words.is_technical or not goal.has_margin or (words.interviews and "type-ii" in losses)
    items = [item.rare(not is_usual, "miss") for item in loss]
    items += [item.rare(not words.compares_methods, next(iter(methods))) for item in method]
    if goal.method == "bayes":
        items += [replace(item, is_rare=items[-1].is_rare) for item in _benchmark_items(study, words)]
    if "rate_known" in goal.own_keys():
        fact = "yearly rate" if "events_per_year" in goal.as_target.facts() else "tail share"
        known = Flag(f"The study need not estimate the {fact}", declared["rate_known"].help)
        items.append(Item("rate_known", known, goal.rate_known).rare(default=False))
    return items


def _benchmark_items(study: Study, words: Vocabulary) -> list[Item]:
    law = study.priors.of("analysis").law
    help = f"The outside value of {words.the_index} that the analysis blends the data with. It is not your prior."
    doubt = "The benchmark's standard deviation. The smaller it is, the less the data count."
    mean = Number(f"Benchmark {words.parameter('index')}", help, low=words.quoted(0))
    return [
        Item("benchmark_mean", mean, tidy(words.quoted(law.mean))),
        Item("benchmark_sd", Number("Benchmark's doubt", doubt), tidy(math.sqrt(law.variance))).joined("give or take"),
    ]


def _precision_items(goal: Goal, words: Vocabulary) -> list[Item]:
    items = margin_items(goal, words) if goal.has_margin else [item_of(goal, key, words) for key in goal.loss_keys()]
    for name, limit in limits_of(goal).items():
        item = Item(name, limit.kind, limit.value, states=("max_risk",))
        if name == "root":  # a root that nobody typed is shown short
            is_typed = float(f"{limit.value:.7g}") == tidy(limit.value)
            item = replace(item, value=limit.value if is_typed else float(f"{limit.value:.3g}")).joined("or its root ≤")
        items.append(item)
    return items


def _criterion_items(goal: Goal, words: Vocabulary) -> list[Item]:
    if words.is_technical:
        kind = Choice("The limit must hold", goal.inputs()["criterion"].help, CRITERIA)
    else:
        help = (
            f"What the study achieves depends on the true {words.parameter(goal.parameter)}. Ask for it on average "
            "over your prior, or for a stated share of the values that you think possible."
        )
        kind = Choice("This must hold", help, _PLAIN_CRITERIA)
    items = [Item("criterion", kind, goal.criterion)]
    if goal.criterion == "quantile":
        assurance = replace(goal.inputs()["assurance"], help="The share of your prior for which the goal is met.")
        items.append(Item("assurance", assurance, goal.assurance).joined())
    return items


def _edited(goal_index: int, study: Study, values: Values) -> Study:
    if "question" in values:
        return with_field_question(study, goal_index, all_questions()[values["question"]])
    if "width_unit" in values:
        return with_unit(study, goal_index, values["width_unit"])
    goal, words = study.goals[goal_index], vocabulary(study)
    limits, updates = limits_of(goal), dict[str, Any]()
    for key, value in values.items():
        if key in limits:
            updates["max_risk"] = limits[key].to_risk(value)
        elif key == "width":
            goal = with_typed_width(goal, value)
        elif key in ("side", "size"):
            updates |= change_keys(goal, values)
        elif key == "agreement":
            updates["within"] = tidy(1 + value / (groups.expected_index(study) or 1))
        elif key == "rival_way":
            updates |= rival_keys(study, goal, value)
        elif not key.startswith("benchmark"):
            updates[key] = tidy(words.unquoted(value)) if key == "null" else value
    if values.keys() & {"benchmark_mean", "benchmark_sd"}:
        law = study.priors.of("analysis").law
        mean = tidy(words.unquoted(values.get("benchmark_mean", words.quoted(law.mean))))
        benchmark = {"family": "gamma", "mean": mean, "sd": values.get("benchmark_sd", tidy(math.sqrt(law.variance)))}
        study = study.with_value(("priors", "analysis"), benchmark)
    goal = revised(goal, **updates)
    study = with_goal(study, goal_index, with_first_change(study, goal) if "loss" in values else goal)
    if "alternative" in values and not vocabulary(study).is_technical:
        study = groups.suiting_alternative(study, study.goals[goal_index])
    return following_goal(study, goal_index) if "top" in values else study


def with_another_goal(study: Study) -> Study:
    """After a layer comes the one above it, which ends twice as high. Otherwise how heavy the tail is, then its law."""
    place, last = len(study.goals), study.goals[-1]
    if span := last.as_target.span:
        top, cover = (span[1], span[1]) if span[1] < math.inf else (2 * span[0], None)
        with suppress(InputError):  # it may lie past a bound
            return with_goal(study, place, revised(last, attachment=top, cover=cover))
    offered, asked = offered_questions(study), [question_of(goal).key for goal in study.goals]
    wanted = [item for item in offered if item.key in ("index", "rival-test lognormal")] or offered
    fresh = [
        item for item in wanted if item.key not in asked and (item.key == "index" or vocabulary(study).tests_the_law)
    ]
    return with_field_question(study, place, (fresh or wanted)[0])


def _with_first_effect(study: Study, goal: Goal, null: float) -> tuple[Study, Goal]:
    """A prior that holds the null states no effect. If other goals rest on that prior, the null moves instead."""
    law, words = study.priors.of("index").law, vocabulary(study)
    if not law.quantile(0.1) <= null <= law.quantile(0.9):
        return study, goal
    if sum(item.parameter == "index" for item in study.goals) > 1 or isinstance(study.priors.index, Mixture):
        return study, revised(goal, null=float(f"{law.quantile(0.9) / _FIRST_EFFECT:.2g}"))
    effect = in_field_terms(Fixed.parse({"value": float(f"{_FIRST_EFFECT * null:.2g}")}), words)
    return study.with_value(("priors", "index"), effect), goal


def with_field_question(study: Study, goal_index: int, question: GoalQuestion) -> Study:
    """As `with_question`. Outside "Risk functions" a new estimate starts as "within ±", in the field's usual unit."""
    earlier, words = study.goals[goal_index] if goal_index < len(study.goals) else None, vocabulary(study)
    if earlier and question_of(earlier) == question:
        return study
    is_ratio_open = "ratio" not in study.parameters and isinstance(study.priors.ratio, Fixed | None)
    ratio, study = study.priors.ratio, with_question(study, goal_index, question)
    goal = study.goals[goal_index]
    if goal.parameter == "ratio" and is_ratio_open and not words.is_technical:
        study = groups.with_first_values(study, goal)
        study = study.with_value(("priors", "ratio"), ratio) if ratio else study
    if isinstance(pair := goal.as_target, TwoGroupTest) and study.halvings:
        goal = revised(goal, **baseline_keys(pair, study.halvings.n))
    if isinstance(goal.as_target, IndexTest) and study.population.values == "magnitudes":
        goal = revised(goal, null=_USUAL_B_VALUE)
    if isinstance(goal.as_target, IndexTest) and not words.is_technical:
        study, goal = _with_first_effect(study, goal, goal.as_target.null)
    has_miss = "miss" in methods_for(goal, study.population)
    if not words.is_technical and has_miss and not (earlier and earlier.target == goal.target):
        goal = revised(goal, loss="miss")
    is_kept = words.has_money and earlier is not None and earlier.has_margin and earlier.margin is None
    if goal.has_margin and goal.margin is None and goal.target in words.first_margins and not is_kept:
        goal = revised(goal, margin=words.first_margins[goal.target])
    if study.pilot and "as_fitted" in goal.own_keys():
        goal = revised(goal, as_fitted=True)
    study = following_goal(with_goal(study, goal_index, revised(goal, **pilots_rival(study.pilot, goal))), goal_index)
    if study.recruitment is not None:
        return study
    # A first value that came with the old question and was never changed would linger as a way of collecting.
    left = set(needed_facts(earlier) if earlier else ()) - {
        key for item in study.goals for key in facts_asked(study, item)
    }
    untouched = [key for key in left & set(LOCAL_FACTS) if getattr(study.population, key) == FIRST_FACTS[key]]
    study = with_population(study, **dict.fromkeys(untouched)) if untouched else study
    if study.population.tail_share and study.population.events_per_year:
        by = "events" if "events_per_year" in goal.as_target.facts() else "survey"
        study = study.changed(recruitment={"by": by}, given=None)
    return study
