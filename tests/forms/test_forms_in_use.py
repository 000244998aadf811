"""The forms' units, first values and memory, as each field meets them."""

import numpy as np
import pytest

from planner.base.errors import InputError
from planner.forms.collection import collection_section
from planner.forms.goal import goal_section, with_another_goal, with_field_question
from planner.forms.prior import prior_feedback
from planner.forms.start import first_study
from planner.goals.questions import all_questions
from planner.pilot.scripting import fit
from planner.plan.plan import make_plan
from planner.present.figures.blend import blend_table
from planner.present.figures.effort import effort_name
from planner.present.plan.findings import cautions
from planner.study.from_pilot import with_pilot
from tests.forms.test_forms import edit, items, named
from tests.rival_samples import cut_off


def start(field, key, values="amounts"):
    return first_study(field, all_questions()[key], values)


def collected_by(study, way):
    return collection_section(study, 0).edit(study, {"way": way})


def two_values(study):
    return [named(study, f"The {place} group's value").value for place in ("first", "second")]


def test_the_mean_below_is_an_amount_and_stays_one_when_the_threshold_moves():
    study = edit(first_study("wealth"), amount_below=80_000)
    assert study.population.mean_below == 0.08
    moved = edit(study, scale=2e6)
    assert (moved.population.mean_below, named(moved, "Mean below the threshold").value) == (0.04, 80_000)
    assert edit(edit(study, scale=3e5), chance=0.95, scale=1e6).population == study.population
    with pytest.raises(InputError, match="80,000, would lie above it"):
        edit(study, scale=1.0)


def test_a_wealth_survey_shows_its_threshold_and_its_households():
    share, waves = start("wealth", "top-share population"), start("wealth", "two-group-test")
    assert not any(named(study, name).is_rare for name in ("Threshold", "Unit") for study in (share, waves))
    assert not named(share, "Households above it").is_rare and named(waves, "Households above it").is_rare


def test_strata_give_a_top_share_its_population_size():
    study = collected_by(start("wealth", "top-share population"), "strata")
    strata = study.recruitment.strata
    assert study.population.tail_size == round(sum(part.size * part.tail_share for part in strata)) == 200_000
    doubled = tuple(part.changed(size=2 * part.size) for part in strata)
    assert collection_section(study, 0).edit(study, {"strata": doubled}).population.tail_size == 400_000
    assert collected_by(start("wealth", "index"), "strata").population.tail_size is None


def test_the_sides_of_a_test_use_the_groups_names():
    waves = edit(start("wealth", "two-group-test"), first_name="the north")
    assert named(waves, "To show that").kind.options["greater"] == "The north is less unequal"
    note = next(caution.text for caution in cautions(make_plan(waves)) if caution.kind == "same-body")
    assert note.endswith("both groups to have 5% in the tail, and a mean of 200,000 below it.")


@pytest.mark.parametrize(
    ("field", "values"), [("wealth", [0.3, 0.24]), ("science", [2.5, 2.8]), ("claims", [1.5, 1.8])]
)
def test_two_groups_start_as_two_round_values(field, values):
    assert two_values(start(field, "two-group-test")) == pytest.approx(values)


def test_a_question_gets_back_what_another_set_aside():
    def ask(study, key):
        return edit(study, question=key)

    first = edit(first_study("science"), low=2.1, high=2.9)
    back = ask(edit(ask(first, "two-group-test"), first=2.3, second=2.6), "index")
    assert back.priors.index == first.priors.index
    assert two_values(ask(back, "two-group-test")) == pytest.approx([2.3, 2.6])
    searched = edit(first, scale_rule="chosen")
    assert "searched-scale" in [found.kind for found in cautions(make_plan(searched))]
    rival = ask(searched, "rival-test lognormal")
    assert rival.goals[0].scale_known and ask(rival, "index").goals[0].scale_chosen

    tight = edit(first, width=0.05, chance=0.95)
    assert ask(ask(tight, "rival-test lognormal"), "index").goals == tight.goals
    layer = edit(start("claims", "layer"), cover=30, attachment=70)
    again = ask(edit(ask(layer, "index"), width=10), "layer").goals[0]
    assert (again.cover, again.attachment, again.tolerance) == (30, 70, layer.goals[0].tolerance)


def test_equivalence_is_typed_on_the_exponent():
    study = edit(start("science", "two-group-test"), alternative="equivalent", agreement=0.3)
    assert two_values(study) == pytest.approx([2.5, 2.5]) and study.goals[0].within == pytest.approx(1.8 / 1.5)
    assert "(α₁−1)/(α₂−1)" in goal_section(study, 0).note and named(study, "Significance level")
    moved = edit(study, first=2.0)
    assert moved.goals[0].within == pytest.approx(1.3)


def test_a_finished_wave_is_typed_as_collected():
    study = edit(start("wealth", "two-group-test"), second_n=3000, design_effect=2.0)
    assert (study.goals[0].second_n, named(study, "Second group already has").value) == (3000, 3000)


def test_a_power_law_is_sampled_from_all_units_without_refusals():
    study = edit(collected_by(first_study("science"), "survey"), tail_share=0.1)
    plan = make_plan(study)
    assert study.recruitment.response_rate is None and 10 < plan.collection.invitations / plan.n < 11
    assert effort_name(plan, "n") == "Tail observations n"


def test_strata_say_which_facts_they_set():
    assert "5% of all" in collection_section(collected_by(first_study("wealth"), "strata"), 0).note


def test_the_pilots_cut_off_is_planned_with_the_pilots_exponent_and_follows_a_new_pilot():
    rng = np.random.default_rng(0)
    pilots = [fit(cut_off(rng, 3000, cutoff, 1.0), scale=1, resamples=0) for cutoff in (20, 60)]
    study = edit(with_pilot(first_study("science"), pilots[0]), question="rival-test cut-off")
    rival = study.goals[0].as_target.law(study.population)
    excesses = np.log(cut_off(rng, 200_000, rival.cutoff, rival.steepness(study.pilot.index)))
    assert 1 / excesses.mean() == pytest.approx(study.pilot.index, rel=0.01)
    later = with_pilot(study, pilots[1])
    assert named(later, "Rival given by").value == "pilot" and later.goals[0].cutoff > study.goals[0].cutoff


def test_suggested_layers_are_round_and_the_currency_needs_no_cost():
    study = edit(first_study("claims"), scale=1.376147, question="layer")
    assert (study.goals[0].cover, study.goals[0].attachment) == (7, 7)
    assert "currency" in {item.key for item in items(study)}


def test_the_line_under_the_prior_names_what_was_not_typed():
    assert prior_feedback(start("wealth", "gini tail"), 0).startswith("That puts the Gini index")
    assert prior_feedback(first_study("wealth"), 0).startswith("You expect about")


def test_the_blend_stands_beside_the_data_alone():
    study = edit(first_study("claims"), held=120, method="bayes")
    rows = {row[0]: row[1:] for row in blend_table(make_plan(study), 0).rows}
    sizes = make_plan(study).n, make_plan(edit(study, method="ml")).n
    assert rows["Large claims in all"] == tuple(f"{n:,}" for n in sizes)
    assert rows["More large claims"] == tuple(f"{n - 120:,}" for n in sizes)
    # Z = S/(S + rate), where S is about n over the index and the benchmark's rate is 1.5/0.2².
    total = 120 / study.priors.index.law.quantile(0.5)
    assert rows["Weight of the data today"][0] == f"{total / (total + 37.5):.0%}"
    assert {"More years", "Margin today", "Weight of the data at the end"} <= rows.keys()


def test_a_typed_threshold_brings_the_pilots_fit_there():
    values = 1 + np.random.default_rng(0).pareto(1.5, 4000)
    study = with_pilot(first_study("science"), fit(values, scale=1, resamples=0))
    tail = values[values >= 3]
    moved = edit(study, scale=3.0)
    assert moved.priors.index.law.variance == pytest.approx(1.5**2 / tail.size, rel=0.3)


def test_a_first_test_has_an_effect_to_detect():
    study = start("science", "index-test", "magnitudes")
    # Two-sided at 5% with 80% power, by the normal approximation to the log of the estimate.
    assert study.priors.index.law.mean == 0.85
    assert make_plan(study).n == pytest.approx((2.8 / np.log(0.85)) ** 2, rel=0.05)
    both = with_field_question(first_study("science", values="magnitudes"), 1, all_questions()["index-test"])
    assert not both.priors.index.law.is_fixed and make_plan(both).goals[1].solution.n < 200


def test_a_pilot_fixes_x_min_for_new_values_and_a_second_goal_tests_the_law():
    pilot = fit(np.random.default_rng(1).zipf(2.5, 1500), counts=True, resamples=50)
    study = with_another_goal(with_pilot(first_study("science"), pilot))
    assert [(goal.target, goal.scale_known) for goal in study.goals] == [("index", True), ("rival-test", True)]
    (mend,) = next(found.mends for found in cautions(make_plan(study)) if found.kind == "not-held")
    assert [goal.scale_chosen for goal in mend.apply(study).goals] == [True, False]


def test_a_light_pilot_is_not_offered_a_heavy_generalized_tail():
    values = 260 - 160 * np.random.default_rng(0).random(400) ** 0.25
    study = with_pilot(start("science", "quantile tail"), fit(values, scale=100, resamples=0))
    assert "generalized" not in named(study, "The tail").kind.options and make_plan(study).n
