"""The ranking of inputs."""

from planner.plan.plan import make_plan
from planner.sensitivity.ranking import rank_inputs, ranking_figure, ranking_sentence, ranking_table
from planner.sensitivity.variables import variables_by_name
from tests.studies import INCOME, SQUARED, fixed, study_of

TEST = {"target": "index-test", "method": "exact", "loss": "type-ii", "null": 2, "alpha": 0.05, "alternative": "less"}


def test_each_input_is_moved_as_stated_and_the_widest_comes_first():
    ranking = rank_inputs(study_of(recruitment={"tail_share": 0.1}))
    moved = {
        "Prior: Mean": [study_of(index=INCOME | {"mean": mean}) for mean in (1.52, 2.28)],
        "Mean squared error ≤": [study_of(SQUARED | {"max_risk": limit}) for limit in (0.04, 0.06)],
        "Assurance": [study_of(SQUARED | {"assurance": level}) for level in (0.88, 0.92)],
        "Prior: Variance": [study_of(index=INCOME | {"variance": variance}) for variance in (0.48, 0.72)],
    }
    sizes = [(label, *(make_plan(study).n for study in studies)) for label, studies in moved.items()]
    expected = sorted(sizes, key=lambda row: -abs(row[1] - row[2]))
    assert [(row[0], *row[4:]) for row in ranking_table(ranking).rows] == expected
    assert "Assurance, 88% to 92%" in [label for _, label in ranking_figure(ranking).y.named_ticks]


def test_the_recruitment_is_ranked_by_what_it_moves():
    ranking = rank_inputs(study_of(recruitment={"tail_share": 0.1}), "invitations")
    swings = {swing.variable.label: swing for swing in ranking.swings}
    assert swings["Response rate"].values == (0.8, 1)
    assert "Already held" not in swings


def test_a_move_that_would_be_invalid_is_shortened():
    ranking = rank_inputs(study_of(index={"family": "uniform", "low": 2, "high": 2.15}))
    assert next(swing.values for swing in ranking.swings if swing.variable.label == "Prior: Lower end") == (1.6, 2.1)


def test_a_move_that_loses_the_answer_comes_first_and_has_no_bar():
    ranking = rank_inputs(study_of(TEST | {"max_risk": 0.2}, index=fixed(1.8)))
    figure = ranking_figure(ranking)
    assert figure.y.named_ticks[0][1] == "Test against θ₀, 1.6 (unreachable) to 2.4"
    assert figure.marks[0].top.max() < 0 and "from unreachable" in ranking_sentence(ranking)


def test_a_study_without_an_answer_has_no_bars():
    figure = ranking_figure(rank_inputs(study_of(TEST | {"max_risk": 0.2}, index=fixed(2.1))))
    assert not figure.marks and "unreachable" in figure.note


def test_no_bar_flattens_the_rest():
    ranking = rank_inputs(
        study_of(TEST | {"max_risk": 0.2}, index=fixed(1.57), recruitment={"tail_share": 0.1}), "invitations"
    )
    figure, longest = ranking_figure(ranking), ranking.swings[0].outcomes[0]
    assert longest > 50 * ranking.present and figure.x.high < 3 * ranking.present
    assert f"({longest:,})" in figure.y.named_ticks[0][1]


def test_an_effect_is_made_smaller_and_never_carried_past_its_null_value():
    groups = {key: TEST[key] for key in TEST.keys() - {"null"}}
    groups |= {"target": "two-group-test", "alternative": "two-sided", "max_risk": 0.2}
    ranking = rank_inputs(study_of(groups, ratio=fixed(1.1)))
    ratio = next(swing for swing in ranking.swings if swing.variable.part == ("priors", "ratio"))
    assert ratio.values == (1.08, 1.12) and ratio.outcomes[0] > ranking.present > ratio.outcomes[1]


def test_a_fitted_prior_is_varied_as_an_exponent_in_short_numbers():
    prior = {"family": "gamma", "mean": 0.788412, "variance": 0.00048381}
    study = study_of(index=prior, field="science")
    mean = rank_inputs(study).swings[0]
    assert (mean.variable.label, mean.values) == ("Expected exponent, mean", (1.628, 1.948))
    assert mean.outcomes[0] == make_plan(study_of(index=prior | {"mean": 0.628})).n
    typed = study_of(index=prior | {"terms": "exponent", "mean": 2.6}, field="science")
    assert mean.variable.name in variables_by_name(typed)  # so that a kept sweep outlasts an edit of the prior


def test_a_network_varies_its_null_value_as_an_exponent():
    ranking = rank_inputs(study_of(TEST | {"max_risk": 0.2}, index=fixed(1.2), field="science"))
    null = next(swing for swing in ranking.swings if "Test against the exponent" in swing.variable.label)
    assert null.values == (2.6, 3.4)
    assert null.outcomes[0] == make_plan(study_of(TEST | {"max_risk": 0.2, "null": 1.6}, index=fixed(1.2))).n


def test_a_quantiles_chance_keeps_its_name_and_is_labelled_with_the_exponent():
    study = study_of(index={"family": "gamma", "quantiles": [[0.05, 1.2], [0.95, 1.8]]}, field="science")
    assert variables_by_name(study)["prior index (quantiles, exponent): chance below 1.2"].label.endswith("2.2")
