import numpy as np
import pytest
from scipy import stats

from planner.pilot.inference.law_fit import fit_law
from planner.pilot.summary.burning_cost import experience_of
from planner.present.pilot.thresholds import thresholds_figure, thresholds_table
from tests.pilot.samples import result_of
from tests.pilot.tails import INDEX, KINDS, SCALE, draw, observed_tail, pareto


def rows_of(values, scale, **columns):
    return result_of(values, float(scale), resamples=0, full=True, **columns).thresholds


def test_each_row_is_the_fit_from_its_threshold_up():
    values = pareto(np.random.default_rng(0), 2000)
    rows = rows_of(values, 33.0)
    sizes = [row.n for row in rows if row.model == "pareto"]
    assert 33 in {row.threshold for row in rows} and sizes[0] > 850 and sizes[-1] < 10
    assert np.divide(sizes[:-2], sizes[1:-1]) == pytest.approx(2, rel=0.35)
    for row in rows[::3]:
        tail = values[values >= row.threshold]
        assert (row.n, row.share) == pytest.approx((tail.size, tail.size / (values >= 33).sum()), rel=1e-4)
        if row.model == "pareto":
            assert (row.index, row.se) == pytest.approx(
                1 / np.log(tail / row.threshold).mean() / np.sqrt([1, row.n]), 1e-4
            )
        else:
            assert (row.xi, row.sigma) == pytest.approx(stats.genpareto.fit(tail, floc=row.threshold)[::2], 2e-3)
    assert len(thresholds_table(rows).rows) == len(rows) and thresholds_figure(rows, 33).marks


def test_claims_capped_below_a_threshold_still_count_towards_its_share():
    rng = np.random.default_rng(1)
    values, limits = pareto(rng, 20_000), rng.choice([15.0, 1e9], 20_000)
    for row in rows_of(np.minimum(values, limits), SCALE, censored=values >= limits)[:10]:
        assert row.share == pytest.approx((SCALE / row.threshold) ** INDEX, rel=0.1)


def test_true_pareto_rows_are_rarely_rejected_and_a_body_is():
    rng = np.random.default_rng(2)
    assert np.mean([row.verdict == "rejected" for _ in range(15) for row in rows_of(pareto(rng, 400), SCALE)]) < 0.03
    assert rows_of(np.append(pareto(rng, 500), rng.uniform(5, 10, 900)), SCALE)[0].verdict == "rejected"


@pytest.mark.parametrize("values", [[10, 11], [10] * 40 + [12], [10, 20] * 30, np.linspace(10, 10.001, 300)])
def test_odd_samples_lose_rows_and_raise_nothing(values):
    rows = rows_of(np.array(values, float), SCALE)
    assert rows[0].model == "pareto" and thresholds_table(rows).rows and thresholds_figure(rows, SCALE).title


@pytest.mark.parametrize("kind", [*KINDS, "counts"])
def test_the_fit_test_holds_its_level(kind):
    rng, p_values = np.random.default_rng(3), []
    for _ in range(125):
        tail = observed_tail(1.0 * rng.zipf(2.5, 200), 1.0, counts=True) if kind == "counts" else draw(kind, rng, 200)
        p_values.append(fit_law(tail.pareto, tail).p_value)
    assert 0.04 < np.mean(np.less(p_values, 0.1)) < 0.16 and np.mean(np.less(p_values, 0.01)) < 0.03


def test_experience_gives_any_layers_burning_cost_and_pools():
    values = pareto(np.random.default_rng(4), 600)
    whole, old, new = (experience_of(observed_tail(part, SCALE)) for part in (values, values[:500], values[500:]))
    for attachment, cover, error in ((50, 50, 0.005), (22, 35, 0.02), (100, np.inf, 0.005)):
        paid = np.clip(values - attachment, 0, cover).mean()
        assert whole.layer_mean(attachment, cover) == pytest.approx(paid, rel=error)
        assert old.pooled(new, 1 / 6).layer_mean(attachment, cover) == pytest.approx(paid, rel=2 * error)


def test_experience_does_not_give_away_a_lone_claim():
    small = np.linspace(10, 20, 50)
    assert len({experience_of(observed_tail(np.append(small, top), SCALE)) for top in (258.1, 263.25)}) == 1
