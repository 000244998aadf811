import numpy as np
import pytest

from planner.table.questions import Question

rng = np.random.default_rng(3)
INCOMES = np.round(1000 * (1 + rng.pareto(1.5, 120)), 2)
HOMES = np.repeat(np.arange(120), rng.integers(1, 5, 120))


def table(**columns):
    return "\n".join([",".join(columns), *(",".join(map(str, row)) for row in zip(*columns.values(), strict=True))])


def first_answer(sample_of, text, **choices):
    with pytest.raises(Question) as caught:
        sample_of(text, "x", **choices)
    return caught.value.answers[0]


@pytest.mark.parametrize("noise", [0, 0.02])
def test_a_value_that_repeats_within_any_column_is_asked_about(sample_of, noise):
    homes = rng.permutation(HOMES)
    values = INCOMES[homes] * (1 + noise * rng.random(homes.size))
    text = table(age=rng.integers(90, size=homes.size), tax=INCOMES[homes] // 3, q17=homes, x=values)
    answer = first_answer(sample_of, text)
    assert (answer.options, sample_of(text, "x", **answer.changes).clusters.max()) == ("--clusters q17", 119)


def test_a_unit_may_take_two_columns_and_recur_between_groups(sample_of):
    text = table(area=HOMES // 3, home=HOMES % 3, x=INCOMES[HOMES])
    assert first_answer(sample_of, text).options == "--clusters area --clusters home"
    panel = table(name=[f"n{at % 120}x" for at in range(240)], year=np.repeat([2020, 2021], 120), x=[*INCOMES] * 2)
    assert first_answer(sample_of, panel).options == "--clusters name --latest year"
    assert sample_of(panel, "x", by="year").values.size == 240


@pytest.mark.parametrize("firms", [1, 6])
def test_a_triangle_gives_its_latest_diagonal(sample_of, firms):
    firm, year, lag = np.array([(f, y, k) for f in range(firms) for y in range(10) for k in range(10 - y)]).T
    paid = np.round(INCOMES[10 * firm + year] * (1 - 0.7 ** (lag + 1)), 2)
    text = table(firm=firm, origin=2010 + year, lag=lag, x=paid)
    answer = first_answer(sample_of, text)
    assert answer.options.endswith("--clusters origin --latest lag")
    sample = sample_of(text, "x", **answer.changes)
    assert (sample.values.tolist(), sample.clusters) == (paid[year + lag == 9].tolist(), None)


def test_a_claim_that_closed_at_nothing_has_no_latest_amount(sample_of):
    text = "claim,valued,x\na,2021-06-30,0\na,2020-06-30,90\nb,2021-06-30,7\nb,2020-06-30,8\n"
    assert sample_of(text, "x", clusters="claim", latest="valued").values.tolist() == [7]


def test_clusters_that_are_numbered_within_strata(sample_of):
    text = table(sex=rng.integers(2, size=120), area=np.arange(120) // 8, psu=np.arange(120) // 4 % 2, x=INCOMES)
    assert first_answer(sample_of, text).options == "--clusters psu"
    assert first_answer(sample_of, text, clusters="psu").options == "--clusters area --clusters psu"
    for choices in ({"clusters": ["area", "psu"]}, {"clusters": "psu", "strata": "area"}):
        assert sample_of(text, "x", **choices).clusters.tolist() == (np.arange(120) // 4).tolist()
