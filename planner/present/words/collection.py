"""The chain from tail observations to invitations, years and cost: in words, as tables, and for JSON."""

import math
from dataclasses import asdict
from typing import Any

from planner.base.formatting import capitalised, count, number, percent, stated, stated_percent, with_article
from planner.base.tabular import Cell, Percent, ResultTable, table_of
from planner.plan.plan import Plan
from planner.plan.recruiting import Collection, Effort, Shortage
from planner.plan.strata import Split
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.study.design import Design
from planner.study.recruitment import Recruitment, pool_of, recruitment_in_force

Step = tuple[str, Cell, str]  # what is counted, how many, and why


def has_response(how: Recruitment) -> bool:
    return bool(how.strata) or (how.response_rate or 1) < 1


def approached(how: Recruitment, words: Vocabulary) -> str:
    """One unit that is approached. Where all take part, nobody speaks of invitations."""
    return "invitation" if has_response(how) else words.respondent if words.interviews else words.member


def collection_table(plan: Plan) -> ResultTable | None:
    collection = plan.collection
    if collection is None:
        return None
    how, words = collection.how, vocabulary(plan.design)
    rows: list[tuple[Cell, ...]] = []
    for place, effort in enumerate(collection.groups, 1):
        group = f" (group {place})" if len(collection.groups) > 1 else ""
        rows += [(f"{what}{group}", amount, why) for what, amount, why in _steps(plan.design, how, effort)]
    if collection.pool_cost:
        rows.append(
            (with_currency("The pool's price", how), collection.pool_cost, f"{money(how, how.pool_price or 0)} a year")
        )
    if how.has_costs and not collection.shortage:
        rows.append((with_currency("Total cost", how), collection.cost, price_phrase(how, words)))
    return ResultTable("Collection", ("What is counted", "Number", "Because of"), tuple(rows))


def strata_table(plan: Plan) -> ResultTable | None:
    """Who is invited from each stratum. Two groups' invitations are added up."""
    splits = _splits(plan.collection)
    if plan.collection is None or not splits:
        return None
    how, items = plan.collection.how, capitalised(f"{vocabulary(plan.design).item}s")
    lines = [_stratum_fields(splits, place) for place in range(len(how.strata))]
    total = {key: sum(line[key] or 0 for line in lines) for key in ("size", "invitations", "observations", "cost")}
    lines.append(total | {"name": "All strata"})
    columns: dict[str, list[Cell]] = {
        "Stratum": [line["name"] for line in lines],
        "Size": [line["size"] for line in lines],
        "Invitations": [line["invitations"] for line in lines],
        "Share invited": [Percent(line["invitations"] / line["size"]) for line in lines],
        items: [line["observations"] for line in lines],
        with_currency("Cost", how): [line["cost"] for line in lines if how.has_costs],
    }
    return table_of("Invitations by stratum", columns)


def price_phrase(how: Recruitment, words: Vocabulary) -> str:
    units = {"observation": words.item, "respondent": words.respondent, "invitation": approached(how, words)}
    price = "each stratum's cost" if how.strata else money(how, how.unit_cost or 0.0)
    return f"{price} per {units.get(how.cost_unit, how.cost_unit)}"


def collection_sentence(plan: Plan) -> str:
    collection = plan.collection
    if collection is None:
        return ""
    how, two, item = collection.how, len(collection.groups) > 1, vocabulary(plan.design).item
    if collection.shortage:
        return shortage_sentence(plan.design, collection.shortage)
    if not collection.missing:
        return f"The {_in_hand(plan.design, how, f' {item}s')} are enough."
    cost = "" if collection.cost is None else f", and costs {money(how, collection.cost)}"
    in_all = " in all" if two else ""
    if not (how.states_survey or how.events_per_year):
        return f"That takes {count(collection.missing, f'more {item}' if how.held else item)}{in_all}{cost}."
    actions = []
    if collection.invitations is not None:
        if math.isinf(collection.invitations):
            return "That would take more than 10¹⁵ invitations. Check the tail share and the response rate."
        actions.append(f"{count(int(collection.invitations), approached(how, vocabulary(plan.design)))}{in_all}")
    if collection.years is not None:
        actions.append(duration(collection.years) + " with the groups recorded side by side" * two)
    chance = f"{_sure(how)} chance of ending with enough{' in each group' if two else ''}"
    return f"That takes {' or '.join(actions)}, for {chance}{cost}. {saving_sentence(collection)}".rstrip()


def shortage_sentence(design: Design, shortage: Shortage) -> str:
    how, items = recruitment_in_force(design) or Recruitment(), f"{vocabulary(design).item}s"
    needed, reach = f"{shortage.needed:,}", f"Loosen the goal to n = {shortage.largest_n:,} or less"
    if shortage.source == "strata":
        return (
            f"The strata are too small for any split: inviting every unit gives the worth of {shortage.available:,} "
            f"{items} with {_sure(how)} chance, and {needed} are needed. {reach}, or raise the response rates."
        )
    tail_size = design.population.tail_size or 0
    is_short = shortage.available < tail_size
    responding = f", of which {shortage.available:,} can be counted on to respond" if is_short else ""
    return f"That needs {needed} {items}, but the tail has only {tail_size:,} units{responding}. {reach}."


def collection_fields(plan: Plan) -> dict[str, Any]:
    """The `recruitment` object of `solve --json`."""
    collection = plan.collection
    if collection is None:
        return {"invitations": None, "years": None, "cost": None}
    groups = [_group_fields(group) for group in collection.groups]
    fields = groups[0] | {"cost": collection.cost}
    if len(groups) > 1:
        fields |= {"second_group": groups[1], "total_invitations": collection.invitations}
    return fields


def _group_fields(effort: Effort) -> dict[str, Any]:
    fields = {key: getattr(effort, key) for key in ("n", "needed", "missing", "invitations", "respondents", "years")}
    if effort.shortage:
        fields["shortage"] = asdict(effort.shortage)
    if split := effort.split:
        fields["strata"] = [_stratum_fields([split], place) for place in range(len(split.invitations))]
        fields |= {"strata_design_effect": split.design_effect, "saving": split.saving}
    return fields


def _stratum_fields(splits: list[Split], place: int) -> dict[str, Any]:
    how = splits[0].frame.how
    return {
        "name": how.strata[place].name or f"Stratum {place + 1}",
        "size": how.strata[place].size,
        "invitations": sum(split.invitations[place] for split in splits),
        "observations": sum(float(split.observations[place]) for split in splits),
        "cost": sum(float(split.costs[place]) for split in splits) if how.has_costs else None,
    }


def _splits(collection: Collection | None) -> list[Split]:
    if collection is None or collection.shortage:
        return []
    return [group.split for group in collection.groups if group.split and group.missing]


def saving_sentence(collection: Collection) -> str:
    splits = _splits(collection)
    if not splits or splits[0].saving < 0.005:
        return ""
    saved = "of the cost" if collection.how.has_costs else "of the invitations"
    return f"The split among strata saves {percent(splits[0].saving, 2)} {saved} of a proportional sample."


def rate_doubt(how: Recruitment) -> str:
    """The standard error of the yearly rate or the tail share, as a phrase."""
    return f"give or take {percent((how.rate_basis or math.inf) ** -0.5, 2)} of that"


def _steps(design: Design, how: Recruitment, effort: Effort) -> list[Step]:
    words = vocabulary(design)
    items = capitalised(f"{words.item}s")
    sure = f"for {_sure(how)} chance of enough"
    basis = f", {rate_doubt(how)}" if how.rate_basis else ""
    steps: list[Step] = [
        (f"{items}, if drawn at random" if design.design_effect != 1 else items, effort.n, "the sample size n")
    ]
    if design.design_effect != 1:
        why = f"design effect {number(design.design_effect, 4)}"
        source = "" if how.design_effect else f", from the {words.pilot}'s weights"
        steps.append((f"{items} needed", effort.needed, f"{why}{source}"))
    if effort.shortage:
        return [*steps, (f"{items} within reach", effort.shortage.available, "if every unit is invited")]
    if effort.missing != effort.needed:
        steps.append((f"{items} to collect", effort.missing, _in_hand(design, how)))
    if split := effort.split:
        why = (
            f"design effect {number(split.design_effect)} of the strata's weights" if split.frame.has_formulas else sure
        )
        steps += [
            (f"{items}, on average", _whole(float(split.observations.sum())), why),
            ("Invitations to send", effort.invitations, sure),
        ]
    elif effort.invitations is not None and how.states_survey:
        share, response = how.tail_share or 1.0, how.response_rate or 1.0
        counted = capitalised(f"{words.respondent if response < 1 else approached(how, words)}s")
        if share < 1:
            why = f"tail share {percent(share, 4)}{basis}"
            steps.append((f"{counted} that yield them on average", _whole(effort.missing / share), why))
        if response < 1:
            average = _whole(effort.missing / share / response)
            steps.append(("Invitations that do so on average", average, f"response rate {stated_percent(response)}"))
        steps.append(("Invitations to send" if response < 1 else f"{counted} in all", effort.invitations, sure))
    if effort.years is not None and how.events_per_year:
        rate = f"{number(how.events_per_year, 4)} a year{basis}"
        steps += [
            ("Years, on average", effort.missing / how.events_per_year, rate),
            ("Years to allow", effort.years, sure),
        ]
    return steps


def _in_hand(design: Design, how: Recruitment, items: str = "") -> str:
    pool, held = pool_of(design), f"{how.held:,}{items} already held"
    return f"{held} and about {pool.bought:,} bought" if pool and pool.bought else held


def past_years(how: Recruitment) -> str:
    return f"{stated(how.pool_years)} past year{'' if how.pool_years == 1 else 's'}"


def pool_phrase(how: Recruitment, words: Vocabulary) -> str:
    """The pool's size and what is assumed of it."""
    apart = f"with your {words.index} ± {stated_percent(how.pool_difference)}"
    tail = apart if how.pool_difference else "with your tail"
    return f"{number(how.events_per_year or 0)} {words.event}s a year, {tail}"


def pool_sentence(plan: Plan) -> str:
    """What the plan takes from a pool; empty if it uses none."""
    collection, words = plan.collection, vocabulary(plan.design)
    if collection is None or (pool := collection.pool) is None:
        return ""
    use = f"buys {past_years(collection.how)} of" if pool.bought else "joins"
    weight = pool.weight(pool.bought + (1 - pool.own_share) * collection.groups[0].missing)
    counts = (
        f" Each of the pool's counts for {percent(weight, 2)} of one of yours in the tail." if pool.difference else ""
    )
    own = f"The frequency rests on your own {words.event}s alone."
    stated_pool = pool_phrase(plan.design.recruitment or collection.how, words)
    return f"The study {use} a market pool of {stated_pool}.{counts} {own}"


def _sure(how: Recruitment) -> str:
    return with_article(stated_percent(how.assurance))


def with_currency(label: str, how: Recruitment) -> str:
    return f"{label} ({how.currency})" if how.currency else label


def money(how: Recruitment, amount: float) -> str:
    shown = f"{amount:,.2f}".removesuffix(".00") if 1 <= amount < 1e4 else number(amount)
    return f"{shown} {how.currency}".strip()


def _whole(amount: float) -> int | float:
    return round(amount) if amount < 1e15 else amount


def duration(years: float) -> str:
    return f"{number(years)} years" if years >= 1 else count(max(math.ceil(12 * years), 1), "month")
