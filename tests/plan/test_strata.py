import numpy as np
import pytest
from scipy import optimize, stats

from planner.base.errors import InputError
from planner.plan.plan import make_plan
from planner.plan.recruiting import collection_for
from planner.present.words.collection import collection_fields, collection_sentence, collection_table, strata_table
from planner.sensitivity.ranking import rank_inputs
from tests.studies import study_of

FRAME = [
    {"name": "General", "size": 3_000_000, "tail_share": 0.01, "response_rate": 0.4, "unit_cost": 25},
    {"name": "Affluent", "size": 200_000, "tail_share": 0.3, "response_rate": 0.25, "unit_cost": 40},
    {"name": "Tax register", "size": 2000, "tail_share": 0.9, "response_rate": 0.12, "unit_cost": 90},
]


def random_frame(count, seed):
    rng = np.random.default_rng(seed)
    return [
        {
            "size": int(10 ** rng.uniform(3, 6)),
            "tail_share": 10 ** rng.uniform(-3, 0),
            "response_rate": rng.uniform(0.1, 1),
            "unit_cost": rng.uniform(10, 100),
        }
        for _ in range(count)
    ]


def collect(n, strata=FRAME, **keys):
    study = study_of(recruitment={"strata": strata, **keys})
    return collection_for(study, study.recruitment, n)


def columns(strata):
    return (np.array([row[key] for row in strata]) for key in ("size", "tail_share", "response_rate", "unit_cost"))


def simulated_sizes(strata, invitations):
    size, share, response, _ = columns(strata)
    counts = np.random.default_rng(1).binomial(invitations, share * response, (20_000, len(strata)))
    weights = np.where(counts > 0, size * share, 0)
    return weights.sum(axis=1) ** 2 / np.maximum((weights**2 / np.maximum(counts, 1)).sum(axis=1), 1e-300)


def test_an_even_chance_gives_the_textbook_split():
    collection = collect(869, assurance=0.5)
    assert collection.groups[0].split.invitations == pytest.approx((37_265, 13_607, 227), rel=0.01)
    assert collection.cost == pytest.approx(1_496_329, rel=0.01)


@pytest.mark.parametrize("assurance", [0.8, 0.9, 0.99])
@pytest.mark.parametrize(
    ("strata", "n"), [(FRAME, 869), (FRAME, 30), *((random_frame(50, 1), n) for n in (30, 300, 30_000))]
)
def test_the_split_has_the_stated_chance_of_enough(strata, n, assurance):
    invitations = collect(n, strata, assurance=assurance).groups[0].split.invitations
    assert np.mean(simulated_sizes(strata, invitations) >= n) == pytest.approx(assurance, abs=0.01)


def test_no_split_is_much_cheaper_even_when_a_stratum_fills_up():
    strata = [*FRAME[:2], {"size": 30_000, "tail_share": 0.9, "response_rate": 0.12, "unit_cost": 0.01}]
    size, share, response, cost = columns(strata)
    weights = size * share / (size @ share)
    best = optimize.minimize(
        lambda logs: np.log(cost @ np.exp(logs)),
        np.log(size / 2),
        bounds=[(0, np.log(most)) for most in size],
        constraints={
            "type": "ineq",
            "fun": lambda logs: -np.log(3000 * weights**2 @ (np.exp(-logs) / share / response)),
        },
    )
    collection = collect(3000, strata, assurance=0.5)
    assert collection.groups[0].split.invitations[2] == 30_000
    assert collection.cost == pytest.approx(np.exp(best.fun), rel=0.005)


@pytest.mark.parametrize(("n", "share"), [(10, 0.1), (183, 0.015), (183, 0.97), (10**6, 0.3), (183, 1)])
def test_one_stratum_is_a_simple_sample(n, share):
    invitations = collect(n, [{"size": 10**9, "tail_share": share}]).invitations
    assert stats.binom.sf(n - 1, invitations, share) >= 0.89
    assert invitations == pytest.approx(n + stats.nbinom.ppf(0.9, n, share), rel=max(1 / n, 0.001))


def test_the_design_effect_and_the_saving_over_a_proportional_sample():
    split = collect(869).groups[0].split
    size, share, response, cost = columns(FRAME)
    counts = split.invitations * share * response
    weights = size * share / counts
    assert split.design_effect == pytest.approx(counts.sum() * (counts @ weights**2) / (counts @ weights) ** 2)
    even = np.array(split.proportional.invitations)
    assert even / size == pytest.approx(even[0] / size[0], rel=0.03)
    assert np.mean(simulated_sizes(FRAME, even) >= 869) == pytest.approx(0.9, abs=0.01)
    assert split.saving == pytest.approx(1 - cost @ split.invitations / (cost @ even))


def test_held_observations_and_a_design_effect_still_apply():
    assert collect(500, held=131, design_effect=2).cost == collect(869).cost
    assert collect(500, held=500).cost == 0


def test_a_budget_buys_the_best_split():
    def bought(**given):
        return make_plan(study_of(recruitment={"strata": FRAME}, given=given))

    cheapest = collect(869)
    assert [bought(budget=cheapest.cost * part).size for part in (1, 0.9999, 1e-9)] == [869, 868, 0]


@pytest.mark.parametrize("seed", [1, 8, 10, 35])
def test_the_invitations_that_are_needed_are_enough(seed):
    study = study_of(recruitment={"strata": random_frame(2 + seed % 4, seed), "cost_per": "respondent"})
    given = make_plan(study.changed(given={"invitations": make_plan(study).collection.invitations}))
    assert given.suffices(given.size)


def test_the_ranking_moves_the_response_rates_that_are_in_use():
    study = study_of(recruitment={"strata": FRAME, "response_rate": 0.5})
    (swing,) = (swing for swing in rank_inputs(study, "invitations").swings if "response" in swing.variable.name)
    for value, invitations in zip(swing.values, swing.outcomes, strict=True):
        assert invitations * value == pytest.approx(
            make_plan(study).collection.invitations * swing.variable.value, rel=0.02
        )


def test_a_frame_that_is_too_small_says_what_it_could_give():
    strata = [row | {"size": row["size"] // 500} for row in FRAME]
    plan = make_plan(study_of(recruitment={"strata": strata}))
    shortage = plan.collection.shortage
    census = simulated_sizes(strata, [row["size"] for row in strata])
    assert (shortage.source, shortage.available) == ("strata", pytest.approx(np.quantile(census, 0.1), abs=1.5))
    assert "too small for any split" in collection_sentence(plan) and strata_table(plan) is None
    assert collect(shortage.largest_n, strata).shortage is None


def test_the_split_is_shown_and_a_stratum_without_a_tail_is_left_alone():
    strata = [*FRAME, {"size": 10**6, "tail_share": 0, "unit_cost": 5}]
    plan = make_plan(study_of(recruitment={"strata": strata, "currency": "EUR"}))
    table, fields = strata_table(plan), collection_fields(plan)
    assert [row[0] for row in table.rows] == ["General", "Affluent", "Tax register", "Stratum 4", "All strata"]
    assert [row[2] for row in table.rows] == [*(row["invitations"] for row in fields["strata"]), fields["invitations"]]
    assert table.rows[3][2] == 0 and table.rows[4][5] == collection_table(plan).rows[-1][1] == fields["cost"]
    assert "of the cost of a proportional sample" in collection_sentence(plan)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"strata": [FRAME[0], {"size": 5, "tail_share": 1}]}, r"strata\[2\]\.unit_cost: is missing"),
        ({"strata": [{"size": 5, "tail_share": 0}]}, "hold no tail units"),
        ({"strata": FRAME, "rate_basis": 10}, "rate_basis: applies to one rate"),
        ({"strata": FRAME * 200}, "at most 500"),
    ],
)
def test_unusable_strata_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        study_of(recruitment=keys)
