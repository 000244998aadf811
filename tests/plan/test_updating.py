import datetime
import io
import json

import numpy as np
import pytest
from scipy import integrate, stats

from planner.base.errors import InputError
from planner.cli.main import main
from planner.pilot.scripting import fit
from planner.plan.update.new_data import CountedTwice, ShareInDoubt
from planner.plan.update.renewal import update
from planner.present.pilot.updates import looks_table, renewal_sentences
from planner.study.file import load_study, parse_study, save_study, study_text
from planner.study.from_pilot import with_pilot
from planner.study.refitting import following_pilot
from planner.table.questions import Question
from tests.pilot.tails import SCALE, pareto
from tests.plan.treaty import LAYER, TOP_WEALTH, treaty

VALUES = (0.6 * pareto(np.random.default_rng(0), 600)).round(5)
YEARS = np.repeat(np.arange(2015, 2025), 60)
OLD, NEW, TAIL = YEARS < 2023, YEARS >= 2023, VALUES >= SCALE


@pytest.fixture
def claims(tmp_path):
    def write(name, rows):
        lines = [f"{year},{value}" for year, value in zip(YEARS[rows], VALUES[rows], strict=True)]
        (tmp_path / name).write_text("\n".join(["year,paid", *lines]))
        return (tmp_path / name,)

    return write


def planned(files, **settings):
    settings = {"column": "paid", "dates": "year", "scale": SCALE, "resamples": 0} | settings
    return parse_study(
        study_text(
            with_pilot(treaty(LAYER), fit(files, **settings), None if settings["dates"] else {"events_per_year": 30})
        )
    )


def figures(study):
    pilot, prior, how = study.pilot, study.priors.index.law, study.recruitment
    return pilot.n, pilot.index, pilot.se, prior.mean, prior.variance, how.held


@pytest.mark.parametrize("old_file", ["kept", "lost", "replaced"])
def test_an_update_is_the_fit_of_all_claims(claims, old_file):
    old = claims("old.csv", OLD)
    study = planned(old)
    if old_file != "kept":
        old[0].unlink()
    new = claims("new.csv", OLD | NEW if old_file == "replaced" else NEW)
    renewal = update(study, new, replace=old_file == "replaced", date=datetime.date(2025, 1, 9))
    n, index = TAIL.sum(), 1 / np.log(VALUES[TAIL] / SCALE).mean()
    assert figures(renewal.study) == pytest.approx((n, index, index / n**0.5, index, index**2 / n, n))
    assert renewal.study.population.events_per_year == pytest.approx(n / 10)
    assert renewal.refitted == (old_file != "lost")
    assert renewal.study.pilot.experience.layer_mean(50, 50) == pytest.approx(
        np.clip(VALUES - 50, 0, 50).sum() / n, 0.01
    )

    reopened = parse_study(study_text(renewal.study))
    first, second = reopened.looks
    assert (second.date, second.added, second.missing) == ("2025-01-09", (NEW & TAIL).sum(), renewal.plan.n - n)
    assert first.precision > second.precision > 0.25
    assert [row[0] for row in looks_table(reopened).rows] == ["First plan", "2025-01-09"]
    assert f"It takes {second.missing:,} more large claims" in " ".join(renewal_sentences(renewal))


def test_a_generalized_fit_is_updated_without_its_rows(claims):
    old, new = claims("old.csv", OLD), claims("new.csv", NEW)
    study = planned(old, model="generalized")
    whole = update(study, new).study
    assert (whole.pilot.xi, whole.pilot.sigma) == pytest.approx(
        stats.genpareto.fit(VALUES[TAIL], floc=SCALE)[::2], 1e-3
    )
    old[0].unlink()
    lost = update(study, new).study
    assert figures(lost) == pytest.approx(figures(whole), rel=0.06)
    assert lost.pilot.xi == pytest.approx(whole.pilot.xi, abs=0.1 * whole.pilot.xi_se)
    assert lost.population.local_index == pytest.approx(whole.population.local_index, rel=0.01)


@pytest.mark.parametrize("lost", [False, True])
def test_the_threshold_moves_with_inflation(claims, lost):
    old = claims("old.csv", OLD)
    study = planned(old, inflation=0.03)
    if lost:
        old[0].unlink()
    updated = update(study, claims("new.csv", NEW)).study
    excess = np.log(VALUES * 1.03 ** (2022 - YEARS) / SCALE)
    assert updated.population.scale == updated.pilot.scale == pytest.approx(SCALE * 1.03**2)
    assert figures(updated)[:2] == pytest.approx(((excess >= 0).sum(), 1 / excess[excess >= 0].mean()))
    assert updated.priors.index.law.mean == pytest.approx(updated.pilot.index)


def test_an_experts_prior_is_updated_by_bayes_rule_and_the_benchmark_is_not(claims):
    benchmark = {"family": "gamma", "mean": 1.7, "variance": 0.1}
    study = treaty(LAYER, priors={"index": {"family": "uniform", "low": 1.1, "high": 1.6}, "analysis": benchmark})
    for year in (2023, 2024):
        changes = {"column": "paid", "dates": "year", "resamples": 0} if year == 2023 else None
        study = update(study, claims(f"{year}.csv", year == YEARS), changes).study
        if year == 2023:
            logs = np.log(VALUES[TAIL & (year == YEARS)] / SCALE)
            likelihood = stats.gamma(logs.size + 1, scale=1 / logs.sum())
            mean = integrate.quad(lambda x, law=likelihood: x * law.pdf(x), 1.1, 1.6)[0] / np.diff(
                likelihood.cdf([1.1, 1.6])
            )
            assert study.priors.index.law.mean == pytest.approx(mean[0], rel=2e-3)
    assert study.priors.analysis.law.mean == pytest.approx(1.7)
    assert study.recruitment.held == study.pilot.n == (NEW & TAIL).sum() and len(study.looks) == 3
    assert study.population.events_per_year == pytest.approx(study.pilot.n / 2)


def test_a_pilot_that_was_not_held_does_not_become_data(claims):
    study = planned(claims("old.csv", OLD), dates=None)
    renewal = update(study, claims("new.csv", NEW))
    assert renewal.study.recruitment.held == (NEW & TAIL).sum() and renewal.study.pilot.n == TAIL.sum()
    assert "rate stays" in " ".join(renewal_sentences(renewal))


@pytest.mark.parametrize("lost", [False, True])
def test_years_between_the_old_data_and_the_new_are_asked_about(claims, lost):
    old, new = claims("old.csv", YEARS <= 2020), claims("new.csv", YEARS == 2023)
    study, held = planned(old), (TAIL & ((YEARS <= 2020) | (YEARS == 2023))).sum()
    if lost:
        old[0].unlink()
    with pytest.raises(Question, match="2021 to 2022") as caught:
        update(study, new)
    skipped, quiet = (update(study, new, answer.changes) for answer in caught.value.answers)
    assert skipped.refitted == quiet.refitted == (not lost)
    assert skipped.study.population.events_per_year == pytest.approx(held / 7)
    assert quiet.study.pilot.yearly.covers == "2015 to 2023"
    filled = update(parse_study(study_text(skipped.study)), claims("more.csv", YEARS == 2021)).study
    assert filled.pilot.yearly.covers == "2015 to 2021, 2023"


def test_a_script_names_its_files_as_for_a_fit(claims):
    study, (new,) = planned(claims("old.csv", OLD)), claims("new.csv", NEW)
    assert {update(study, data).study.pilot.n for data in (new, str(new), [str(new)])} == {TAIL.sum()}
    for data in ("absent.csv", [], [12.5, 40.0], None):
        with pytest.raises(InputError, match=r"absent\.csv|path"):
            update(study, data)


def test_a_claim_reported_late_adds_no_time(claims):
    late = np.arange(YEARS.size) == 70
    study, new = planned(claims("old.csv", OLD & ~late)), claims("new.csv", (YEARS == 2023) | late)
    with pytest.raises(CountedTwice, match="1 of these 61 rows"):
        update(study, new)
    renewal = update(study, new, all_new=True)
    assert (renewal.refitted, renewal.study.pilot.yearly.covers) == (True, "2015 to 2023")


def pasted(rows, factor=1.0, dates=YEARS):
    return io.StringIO(
        "year,paid\n" + "\n".join(f"{at},{factor * x:.6f}" for at, x in zip(dates[rows], VALUES[rows], strict=True))
    )


def test_revalued_claims_are_not_counted_twice_and_replacing_shows_what_changed(claims):
    study = planned(claims("old.csv", OLD))
    with pytest.raises(CountedTwice, match="cover 2015 to 2022"):
        update(study, pasted(OLD | NEW, 1.02))
    for factor in (1.05, 0.6):
        renewal, now = update(study, pasted(OLD | NEW, factor), replace=True), factor * VALUES >= SCALE
        assert (renewal.study.population.scale, renewal.study.recruitment.held) == (SCALE, now.sum())
        growth = factor * VALUES[OLD & now].sum() / VALUES[OLD & TAIL].sum() - 1
        assert renewal.restatement[1:] == pytest.approx(((OLD & TAIL).sum(), (OLD & now).sum(), growth), abs=0.005)
        assert f"of 2015 to 2022 are now {(OLD & now).sum()}" in " ".join(renewal_sentences(renewal))
    with pytest.raises(InputError, match="leave out 2015 to 2017"):
        update(study, pasted(YEARS > 2017), replace=True)


def test_two_halves_of_one_year_do_not_overlap(tmp_path):
    days = (np.datetime64("2021-07-01") + (np.arange(600) * 1096 // 600).astype("m8[D]")).astype(str)
    (tmp_path / "old.csv").write_text(pasted(days < "2023-07", dates=days).getvalue())
    renewed = update(planned(tmp_path / "old.csv"), pasted(days >= "2023-07", dates=days)).study
    assert renewed.pilot.yearly.covers == "2021-07 to 2024-06"
    assert renewed.population.events_per_year == pytest.approx(TAIL.sum() / 3, rel=0.002)


def test_the_shares_reported_move_on_with_time(claims):
    table = [{"year": year, "exposure": 1 + (year > 2022)} for year in range(2015, 2024)]
    table[-2]["reported"] = 0.8
    study = planned(claims("old.csv", OLD), years=table, rate_from="average")
    for rows, replace, weight in ((YEARS == 2023, False, 7.8 + 1.6), (YEARS <= 2023, True, 8 + 1.6)):
        rate = update(study, pasted(rows), replace=replace).study.population.events_per_year
        assert rate == pytest.approx(2 * (TAIL & (YEARS <= 2023)).sum() / weight)
    with pytest.raises(InputError, match="no exposure for 2024"):
        update(study, pasted(NEW))


@pytest.mark.parametrize("lost", [False, True])
@pytest.mark.parametrize("is_kept", [True, False], ids=["a kept threshold", "beyond those kept"])
def test_the_rate_from_a_moved_threshold_follows_the_exposure(claims, lost, is_kept):
    old = claims("old.csv", OLD)
    study = planned(old, rate_from="average")
    scale = next(point.threshold for point in study.pilot.profile if point.threshold > SCALE) if is_kept else 49.0
    if is_kept:
        study = following_pilot(study, scale)
    else:
        before = int((OLD & (scale <= VALUES)).sum())
        study = study.changed(
            pilot=study.pilot.changed(profile=[point for point in study.pilot.profile if point.threshold < 30]),
            population=study.population.changed(scale=scale, events_per_year=before / 8),
            recruitment=study.recruitment.changed(held=before, rate_basis=before),
        )
    if lost:
        old[0].unlink()
    table = [{"year": year, "exposure": 3 if year == 2025 else 1} for year in range(2015, 2026)]
    updated = update(study, claims("new.csv", NEW), {"years": table}).study
    assert updated.population.events_per_year == pytest.approx(3 * (scale <= VALUES).sum() / 10, rel=1e-3)


def test_a_year_with_no_large_claim_lowers_the_rate_alone(claims):
    old = claims("old.csv", OLD)
    study = planned(old)
    old[0].unlink()
    quiet = claims("quiet.csv", (YEARS == 2023) & ~TAIL)
    with pytest.raises(Question, match="fully reported"):
        update(study, quiet)
    updated = update(study, quiet, {"plain": ["reporting"], "rate_from": "average"}).study
    assert figures(updated) == figures(study)
    assert updated.population.events_per_year == pytest.approx((OLD & TAIL).sum() / 9)


@pytest.mark.parametrize(("lost", "dates"), [(False, "year"), (True, "year"), (False, None), (True, None)])
def test_no_claim_is_added_twice(claims, lost, dates):
    old = claims("old.csv", OLD)
    study = planned(old, dates=dates)
    with pytest.raises(InputError, match="already"):
        update(study, old, all_new=True)
    if lost:
        old[0].unlink()
    with pytest.raises(CountedTwice):
        update(study, claims("all.csv", OLD | NEW))
    if dates or not lost:
        with pytest.raises(CountedTwice):
            update(study, claims("overlap.csv", YEARS >= 2022))
    updated = update(study, claims("new.csv", NEW)).study
    with pytest.raises(InputError, match="added to the study before"):
        update(updated, claims("resorted.csv", np.flatnonzero(NEW)[::-1]), all_new=True)


@pytest.mark.parametrize(
    "kind",
    [
        {"counts": True, "scale": 2},
        {"step": 2, "scale": 12},
        {"magnitudes": True, "step": 0.1, "scale": 1.2},
        {"cap": 30},
        {"model": "bounded", "upper": 2000},
        {"weights": "weight"},
    ],
    ids=lambda kind: next(iter(kind)),
)
def test_every_kind_of_data_updates_to_the_fit_of_all_without_the_old_rows(tmp_path, kind):
    rng = np.random.default_rng(1)
    values = rng.zipf(2.2, 900) if "counts" in kind else np.minimum(pareto(rng, 900, 1.3), 1999)
    if "step" in kind:
        values = np.log10(values).round(1) if "magnitudes" in kind else 2 * np.rint(values / 2)
    rows = [f"{value},{weight:.3f}" for value, weight in zip(values, rng.uniform(1, 5, 900), strict=True)]
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text("\n".join(["size,weight", *rows[:600]]))
    new.write_text("\n".join(["size,weight", *rows[600:]]))
    settings = {"column": "size", "scale": SCALE, "resamples": 0, "plain": "weights"} | kind
    goal = {"target": "index", "loss": "squared", "method": "ml", "max_risk": 0.001}
    study, whole = (
        with_pilot(treaty(goal), fit(old, **settings), {"events_per_year": None}),
        fit([old, new], **settings),
    )
    assert update(study, (new,)).study.pilot.index == pytest.approx(whole.index)
    old.unlink()
    updated = update(study, (new,)).study
    assert (updated.pilot.n, updated.pilot.se) == pytest.approx((whole.n, whole.se), rel=0.03)
    assert (updated.pilot.index, updated.priors.index.law.mean) == pytest.approx([whole.index] * 2, abs=0.1 * whole.se)


@pytest.mark.parametrize(("factor", "cause"), [(1000, "start well above"), (0.001, "No new value comes near")])
def test_claims_in_other_units_are_asked_about(claims, factor, cause):
    few = claims("few.csv", OLD & (np.arange(600) % 9 == 0))
    with pytest.raises(Question, match=f"{cause}.*unit"):
        update(planned(few), pasted(YEARS == 2023, factor))


def test_the_command_writes_the_study_only_when_asked(claims, tmp_path, capsys):
    path, new = tmp_path / "treaty.toml", str(claims("new.csv", NEW)[0])
    save_study(planned(claims("old.csv", OLD)), path)
    assert main(["update", str(path), new]) == 0
    assert "burning cost" in capsys.readouterr().out and not load_study(path).looks
    assert main(["update", str(path), new, "-o", new]) == 2
    assert main(["update", str(path), str(claims("all.csv", OLD | NEW)[0])]) == 2
    assert "--replace" in capsys.readouterr().err
    assert main(["update", str(path), new, "-o", str(path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["held"] == load_study(path).recruitment.held == printed["today"][0]["n"] == TAIL.sum()


def survey(path, size, share):
    """The rich are oversampled, and each survey's weights add up to the same population."""
    rng = np.random.default_rng(size)
    values = np.append(pareto(rng, size), rng.uniform(0, SCALE, size))
    weights = np.repeat([share, 1 - share], size) * 1e6 / size
    path.write_text("wealth,weight\n" + "".join(f"{x:.4f},{w}\n" for x, w in zip(values, weights, strict=True)))
    return (path,)


@pytest.mark.parametrize("is_lost", [False, True])
def test_an_update_pools_a_surveys_tail_share_by_precision(tmp_path, is_lost):
    old = survey(tmp_path / "old.csv", 100, 0.02)
    pilot = fit(old, column="wealth", weights="weight", scale=SCALE, resamples=0)
    study = with_pilot(treaty(TOP_WEALTH, population={"scale": SCALE, "tail_share": 0.05}), pilot)
    if is_lost:
        old[0].unlink()
    renewal = update(study, survey(tmp_path / "new.csv", 200, 0.04))
    found = renewal.study
    assert found.population.tail_share == found.pilot.tail_share == pytest.approx(300 / (100 / 0.02 + 200 / 0.04))
    assert found.recruitment.rate_basis == 300
    assert "The tail is 3% of the population, and was 2%." in renewal_sentences(renewal)


def test_an_update_asks_whether_plain_values_bear_on_the_tail_share():
    study = treaty(TOP_WEALTH, population={"scale": SCALE, "tail_share": 0.05})
    rng = np.random.default_rng(1)
    tail, body = ("\n".join(map(str, part.round(4))) for part in (pareto(rng, 60), rng.uniform(1, 9, 240)))
    with pytest.raises(ShareInDoubt, match="60 of 300"):
        update(study, io.StringIO(f"{tail}\n{body}"))
    assert update(study, io.StringIO(f"{tail}\n{body}"), {"whole_population": True}).study.population.tail_share == 0.2
    for kept in (update(study, io.StringIO(f"{tail}\n{body}"), keep_share=True), update(study, io.StringIO(tail))):
        assert kept.study.population.tail_share == 0.05
