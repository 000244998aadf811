import math
import threading

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit, QTableView, QWidget

from planner.pilot.simulate import simulate_sample
from planner.study.examples import load_example
from tests.window.user import LEFT, User
from ui.pilot import analysis
from ui.widgets.tab import Veil

VALUES = np.round(1000 * (1 + np.random.default_rng(5).pareto(1.4, 60)), 2).tolist()
CLAIMS = "claimant,paid\n" + "".join(f"Secret {place}x,{value}\n" for place, value in enumerate(VALUES))


def ml_index(values, scale, weights=None):
    return 1 / np.average(np.log(np.divide(values, scale)), weights=weights)


class Analyst(User):
    """A user on the Pilot data tab."""

    def __init__(self, user, folder):
        super().__init__(user.window, user.qtbot)
        self.folder, self.tab = folder, self.show_tab("Pilot data")

    @property
    def index(self):
        self.settle()
        assert self.tab.bench.fit_is_current
        return self.tab.bench.findings.estimate.index

    @property
    def may_use(self):
        return self.find("Make it the prior").isEnabled()

    def open(self, text, name="claims.csv"):
        path = self.folder / name
        if text is not None:
            path.write_text(text, "utf-8")
        with self.answering(path):
            self.click("Open a file")
        return path

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.click("Paste")
        self.settle()

    def drop(self, *paths):
        data, how = QMimeData(), (Qt.DropAction.CopyAction, LEFT, Qt.KeyboardModifier.NoModifier)
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        QApplication.sendEvent(self.tab, QDragEnterEvent(QPointF(9, 9), how[0], data, *how[1:]))
        QApplication.sendEvent(self.tab, QDropEvent(QPointF(9, 9), how[0], data, *how[1:]))
        self.settle()

    def pick(self, name, option):
        self.choose(name, option)
        self.settle()

    def give_scale(self, scale):
        self.pick("The tail starts at", "A scale that I give")
        self.type("Scale η", str(scale))
        self.settle()

    def view(self, name):
        bar = self.find("Views of the pilot")
        place = next(place for place in range(bar.count()) if bar.tabText(place).startswith(name))
        assert bar.isTabVisible(place)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        self.settle()
        return self.tab.results.pages.currentWidget()

    def tick(self, name, line):
        table = self.find(name)
        box = table.visualRect(table.model().index(line, 0))
        QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
        self.settle()


@pytest.fixture
def analyst(user, tmp_path):
    return Analyst(user, tmp_path)


@pytest.fixture
def hold(monkeypatch):
    """Keeps a step of the analysis from finishing until the returned event is set."""

    def held(name):
        go_on, work = threading.Event(), getattr(analysis, name)

        def waiting(*arguments, **options):
            progress = next(argument for argument in arguments if callable(argument))
            while not go_on.wait(0.005):
                progress(0.5)
            return work(*arguments, **options)

        monkeypatch.setattr(analysis, name, waiting)
        return go_on

    return held


def test_a_file_becomes_the_prior_in_one_undoable_step(analyst):
    adopted = {"n": 500, "replaces": 100, "reason": "A check."}
    analyst.window.session.commit(before := analyst.study.changed(adopted=adopted))
    analyst.open(CLAIMS)
    analyst.give_scale(1000)
    analyst.type("Trust in the pilot", "50%")
    index = analyst.index
    assert index == pytest.approx(ml_index(VALUES, 1000))
    for words in (f"Index θ = {index:.4g}", f"Exponent θ + 1 = {index + 1:.4g}", "consistent with a Pareto tail"):
        assert words in analyst.texts()
    assert analyst.study == before
    analyst.click("Make it the prior")
    prior = analyst.study.priors.index
    assert (prior.family, prior.mean, prior.variance) == ("gamma", index, pytest.approx(index**2 / 60 / 0.5))
    assert (analyst.study.pilot.file, analyst.study.adopted) == ("claims.csv", None)
    assert analyst.window.plan_tab.isVisible() and analyst.answer
    assert "adopted n was dropped" in analyst.window.hint.text()
    analyst.press("Ctrl+Z")
    assert analyst.study == before


def test_says_when_no_goal_uses_the_prior(open_window, tmp_path):
    analyst = Analyst(open_window(load_example("paper-2-income-scale")), tmp_path)
    analyst.paste(CLAIMS)
    analyst.click("Make it the prior")
    assert "No goal uses it" in analyst.window.hint.text()


def test_history_gives_the_latest_estimate_and_the_variance(analyst):
    years = {2020 + at: VALUES[20 * at : 20 * at + 20] for at in range(3)}
    analyst.paste("year,paid\n" + "".join(f"{year},{value}\n" for year, some in years.items() for value in some))
    analyst.give_scale(1000)
    analyst.pick("Year or group", "year")
    estimates = [ml_index(some, 1000) for some in years.values()]
    assert [line[3] for line in analyst.find("Estimates by group").table.rows] == pytest.approx(estimates)
    analyst.click("Make it the prior")
    prior = analyst.study.priors.index
    assert (prior.mean, prior.variance) == pytest.approx((estimates[-1], np.var(estimates, ddof=1)))
    analyst.show_tab("Pilot data")
    analyst.pick("Prior from", "All rows, as one pilot")
    analyst.click("Make it the prior")
    assert analyst.study.priors.index.mean == pytest.approx(ml_index(VALUES, 1000))


def test_a_history_of_one_group_keeps_the_fit_and_gives_no_prior(analyst):
    analyst.paste("year,paid\n" + "".join(f"2020,{value}\n" for value in VALUES))
    analyst.pick("Year or group", "year")
    assert analyst.index and not analyst.may_use
    assert "at least 2 groups" in analyst.tab.prior_bar.text.text()


def test_only_the_summary_is_kept_and_it_outlives_the_file(analyst, tmp_path):
    data, saved = analyst.open(CLAIMS), tmp_path / "study.toml"
    analyst.give_scale(1000)
    analyst.click("Make it the prior")
    data.unlink()
    analyst.window.document.keep_draft()
    analyst.settle()
    QSettings().sync()
    drafts = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    with analyst.answering(saved):
        analyst.press("Ctrl+S")
    for written in (*drafts, saved.read_bytes()):
        assert not any(str(private).encode() in written for private in ("Secret", *VALUES))
    with analyst.answering(saved):
        analyst.press("Ctrl+O")
    analyst.show_tab("Pilot data")
    assert "This study's pilot" in analyst.texts() and "claims.csv" in analyst.texts()
    assert {line[0]: line[1] for line in analyst.find("The kept fit").table.rows}["Index θ"] == pytest.approx(
        ml_index(VALUES, 1000)
    )


def test_rows_left_out_are_listed_and_ticks_change_the_fit(analyst):
    analyst.open(f"{CLAIMS}Nil,0\nLost,n/a\nTotal,{sum(VALUES):.2f}\n")
    analyst.give_scale(1000)
    assert analyst.index == pytest.approx(ml_index(VALUES, 1000))
    assert "3 rows left out" in analyst.texts()
    analyst.tick("Largest values", 1)
    assert analyst.index == pytest.approx(ml_index(sorted(VALUES)[:-1], 1000))
    analyst.find("Largest values").setFocus()
    analyst.press("Space")
    assert analyst.index == pytest.approx(ml_index(VALUES, 1000))
    analyst.view("Left out (3)")
    assert [(line[1], line[3]) for line in analyst.find("Left out").table.rows][:2] == [("62", "0"), ("63", "n/a")]
    analyst.tick("Left out", 2)
    assert analyst.index == pytest.approx(ml_index([*VALUES, sum(VALUES)], 1000))


def test_a_long_list_left_out_is_copied_and_saved_whole(analyst, tmp_path):
    analyst.paste(CLAIMS + "Nil,0\n" * 1200 + "Refund,-5\n")
    analyst.view("Left out")
    assert analyst.find("Left out").table.rows[-1][2] == "negative"
    analyst.click("Copy Left out")
    analyst.settle()
    assert len(QApplication.clipboard().text().splitlines()) == 1202
    with analyst.answering(tmp_path / "out.csv"):
        analyst.click("Save Left out")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1200] == "no,1261,zero,0"


@pytest.mark.parametrize(("answer", "size"), [("Leave out", 60), ("Keep as data", 61)])
def test_an_unclear_total_is_asked_about(analyst, answer, size):
    analyst.paste(f"{CLAIMS}Europe,{sum(VALUES):.2f}\n")
    assert "may be a total" in analyst.texts() and "--" not in analyst.texts()
    assert not analyst.may_use
    analyst.click(answer)
    analyst.settle()
    analyst.click("Make it the prior")
    assert analyst.study.pilot.values == size


def test_ambiguous_numbers_are_asked_about(analyst):
    analyst.paste("paid\n1.200\n3.450\n2.125\n17.800\n")
    assert "ambiguous" in analyst.texts() and "--" not in analyst.texts()
    analyst.click("Decimal comma")
    analyst.settle()
    assert analyst.find("Largest values").table.rows[0][-1] == 17800
    analyst.pick("Number format", "Decimal point: 1,234.5")
    assert analyst.find("Largest values").table.rows[0][-1] == 17.8


def test_sheet_column_and_separator_can_be_picked(analyst, tmp_path):
    book = openpyxl.Workbook()
    for sheet, power in ((book.active, 1), (book.create_sheet("Later"), 2)):
        for line in (("paid", "reserved"), *((value**power, value ** (3 * power)) for value in VALUES)):
            sheet.append(line)
    book.create_sheet("Empty")
    book.save(tmp_path / "book.xlsx")
    analyst.drop(tmp_path / "book.xlsx")
    assert 'Several columns hold numbers, and "paid" was taken' in analyst.texts()
    first = analyst.index
    analyst.pick("Sheet", "Later")
    analyst.pick("Column of values", "reserved")
    assert analyst.index == pytest.approx(first / 6)
    analyst.pick("Sheet", "Empty")
    assert "is empty" in analyst.texts() and analyst.find("Sheet").currentText() == "Later"
    assert analyst.index == pytest.approx(first / 6)
    analyst.paste(CLAIMS)
    analyst.pick("Separator", "Semicolon")
    assert analyst.find("Column of values").count() == 1 and not analyst.may_use


def test_weights_flags_one_cap_and_counts(analyst):
    weights, capped = [1 + place % 4 for place in range(60)], np.minimum(VALUES, 4000)
    lines = [f"{value},{weight},{int(value == 4000)}\n" for value, weight in zip(capped, weights, strict=True)]
    analyst.paste("paid,weight,limit\n" + "".join(lines))
    analyst.type("Resamples", "20")
    analyst.give_scale(1000)
    analyst.pick("Common cap", "None")
    analyst.pick("Survey weights", "weight")
    assert analyst.index == pytest.approx(ml_index(capped, 1000, weights)) and "design effect" in analyst.texts()
    analyst.pick("Survey weights", "None")
    analyst.pick("Capped flags", "limit")
    assert analyst.index == pytest.approx(ml_index(capped, 1000) * np.mean(capped < 4000))
    analyst.pick("Common cap", "A cap that I give")
    analyst.type("Cap", "2500")
    assert analyst.index == pytest.approx(ml_index(np.minimum(capped, 2500), 1000) * np.mean(capped < 2500))
    degrees = [math.floor(value / 200) for value in VALUES]
    analyst.paste("\n".join(map(str, degrees)))
    assert "fitted as counts" in analyst.texts()
    analyst.pick("Values are", "Continuous amounts")
    analyst.pick("The tail starts at", "The smallest value")
    assert analyst.index == pytest.approx(ml_index(degrees, min(degrees)))


def test_a_simulated_sample_and_dragging_its_scale(analyst):
    analyst.click("Simulate")
    analyst.settle()
    for name, text in (("True index θ", "2,5"), ("True scale η", "2"), ("Size", "300"), ("Seed of the sample", "7")):
        analyst.type(name, text)
    analyst.pick("The tail starts at", "The smallest value")
    values, plot = simulate_sample(2.5, 2, 300, 7).values, analyst.view("Tail").plots["Survival"]
    assert analyst.index == pytest.approx(ml_index(values, values.min()))
    analyst.drag(plot, (float(plot.figure.x.place(values.min())), 0.3), (float(plot.figure.x.place(4)), 0.3))
    scale = float(analyst.find("Scale η").text())
    assert scale == pytest.approx(4, rel=0.03)
    assert analyst.index == pytest.approx(ml_index(values[values >= scale], scale)) and analyst.may_use


def test_the_fit_shows_at_once_and_an_unfinished_one_gives_no_prior(analyst, hold, qtbot):
    go_on = hold("bootstrap")
    QApplication.clipboard().setText(CLAIMS)
    analyst.press("Ctrl+V")
    qtbot.waitUntil(lambda: "Resampling…" in analyst.texts())
    assert "Index θ = " in analyst.texts() and "too narrow" in analyst.texts() and not analyst.may_use
    qtbot.wait(250)  # for Cancel to appear
    analyst.click("Cancel")
    assert "Resampling was cancelled" in analyst.texts() and not analyst.may_use
    analyst.click("Carry on")
    analyst.type("Trust in the pilot", "25%")
    go_on.set()
    analyst.settle()
    analyst.click("Make it the prior")
    assert analyst.study.pilot.trust == 0.25 and analyst.study.pilot.verdict


def test_an_old_fit_is_greyed_while_new_data_are_read_and_returns_on_cancel(analyst, hold, qtbot):
    analyst.paste(CLAIMS)
    index = analyst.index
    hold("read_pasted")
    QApplication.clipboard().setText("5\n7\n19\n")
    analyst.click("Paste")
    assert not analyst.may_use
    qtbot.wait(250)
    assert analyst.tab.results.veil.isVisible()
    analyst.click("Cancel")
    assert analyst.index == index and analyst.may_use
    assert not any(veil.isVisible() for veil in analyst.tab.findChildren(Veil))


def test_errors_appear_in_place_and_lose_nothing(analyst, tmp_path):
    analyst.open("%PDF-1.7", "paper.pdf")
    assert "paper.pdf is not a text table" in analyst.texts()
    analyst.paste(CLAIMS)
    analyst.give_scale(1000)
    index = analyst.index
    for paths, words in (([tmp_path / "gone.csv"], "There is no file"), ([tmp_path] * 2, "Only one file")):
        analyst.drop(*paths)
        assert words in analyst.texts() and analyst.index == index and analyst.may_use
    analyst.type("Scale η", "1e9")
    analyst.settle()
    assert "Choose a scale of at most" in analyst.texts() and "Index θ = " not in analyst.texts()
    analyst.type("Scale η", "1000x")
    analyst.settle()
    assert "is not a number" in analyst.texts() and analyst.tab.results.veil.isVisible() and not analyst.may_use
    assert not analyst.window.session.fault
    analyst.pick("The tail starts at", "A scale chosen from the data")
    assert analyst.may_use
    analyst.type("Resamples", "0")
    assert analyst.index and "needs the bootstrap" in analyst.texts() and not analyst.may_use


def test_the_seed_settles_the_bootstrap(analyst):
    analyst.paste(CLAIMS)
    analyst.view("Intervals")
    tables = []
    for seed in "121":
        analyst.type("Seed", seed)
        analyst.settle()
        tables.append(analyst.find("Intervals").table)
    assert tables[0] == tables[2] != tables[1] and len(tables[0].rows) == 5


def test_every_view_fits_is_named_and_keeps_text_as_text(analyst):
    lines = [f"<i>{'w' * 300}{place}x,<u>{place % 3}y,{value}\n" for place, value in enumerate(VALUES)]
    analyst.open(f"<b>who,<s>group,<h1>paid{'d' * 300}\n" + "".join(lines), f"&amp; {'n' * 150}.csv")
    analyst.pick("Year or group", "<s>group")
    analyst.click("Make it the prior")
    analyst.show_tab("Pilot data")
    for name in ("Data", "Left out", "Tail", "Shape", "Intervals", "Bootstrap", "History", "In the study"):
        page = analyst.view(name)
        assert all(plot.figure.marks for plot in getattr(page, "plots", {}).values())
        analyst.window.grab()
        assert analyst.window.size().toTuple() == (1280, 720), name
    for widget in analyst.tab.findChildren(QWidget):
        assert "<h1>" not in widget.toolTip()
        if isinstance(widget, QLabel):
            assert widget.textFormat() == Qt.TextFormat.PlainText
        is_control = isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QTableView)
        if is_control and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and "Scroll" not in widget.objectName():
            assert widget.accessibleName() and widget.accessibleDescription(), widget


def test_the_keyboard_alone_reaches_the_prior(analyst):
    def press_button(name):
        for _ in range(40):
            if analyst.window.focusWidget().accessibleName() == name:
                return analyst.press("Return")
            analyst.press("Tab")
        raise AssertionError(f"Tab never reached {name}")

    QApplication.clipboard().setText(CLAIMS)
    analyst.press("Ctrl+2")
    press_button("Paste")
    analyst.settle()
    press_button("Make it the prior")
    assert analyst.study.pilot.values == 60
