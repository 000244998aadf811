"""A survey methodologist's job, from the raw file."""

import numpy as np
from PySide6.QtTest import QTest

from tests.analyses.test_surveys import BRACKETS, survey
from tests.pilot.summary.test_survey import households
from tests.window.test_journeys import first_page
from tests.window.user import LEFT


def test_a_click_on_a_way_takes_it(open_window):
    user = open_window(survey(recruitment={"strata": BRACKETS}))
    table, view = user.show_table("Ways to get there"), user.results.tables.view
    assert [row[0] for row in table.rows] == ["By strata", "At random", "With a list of the top 500"]
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(2, 0)).center())
    user.settle()
    assert user.study.population.known_top == 500 and f"{table.rows[2][1]:,} interviews" in user.texts()
    assert view.table.rows[2][0] == "Without the list"


def test_from_the_raw_file_to_a_report_in_ten_clicks(newcomer, tmp_path):
    """A file dialog counts as one more."""
    wealth, weights = (column.repeat(5) for column in households(600))
    wealth *= np.random.default_rng(0).normal(1, 0.03, 3000)
    rows = (
        f"{row // 5 + 1},{weight:.3f},{value:.0f}"
        for row, (weight, value) in enumerate(zip(weights, wealth, strict=True))
    )
    (tmp_path / "wave.csv").write_text("\n".join(["ID,WGT,NETWORTH", *rows]))
    with newcomer.answering(tmp_path / "wave.csv"):
        newcomer.click("Start from a data file")
    for name in (
        "Wealth or incomes",
        "NETWORTH",
        "Yes, use the weights",
        "Yes, they belong together",
        "Make it the prior",
    ):
        newcomer.click(name)
        newcomer.settle()
    newcomer.show_tab("Report")
    with newcomer.answering(tmp_path / "plan.pdf"):
        newcomer.click("Export PDF")
    page = first_page(tmp_path / "plan.pdf")
    assert "The last wave had 600 interviews" in page and "zeros and debts included" in page
