import numpy as np
import pytest

from planner.table.questions import Question


def test_the_columns_on_offer_are_likely_amounts_and_not_ids_or_ages(sample_of):
    rng = np.random.default_rng(0)
    columns = {
        "YY1": np.sort(rng.choice(9000, 2000)),
        "AGE": rng.normal(50, 15, 2000).clip(18, 95).astype(int),
        "KIDS": rng.poisson(1, 2000),
        "INCOME": rng.lognormal(10, 0.8, 2000).round(2),
        "NETWORTH": (1e4 * rng.pareto(1.2, 2000)).round(2),
    }
    text = "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])
    with pytest.raises(Question) as asked:
        sample_of(text)
    assert [answer.label for answer in asked.value.answers] == ['"NETWORTH"', '"INCOME"']
