"""The inputs, ranked by how far they move the answer."""

from PySide6.QtCore import QObject

from planner.base.progress import Progress
from planner.sensitivity.outcomes import basis, main_result, results_of
from planner.sensitivity.ranking import METHOD, Ranking, rank_inputs, ranking_figure, ranking_sentence, ranking_table
from planner.sensitivity.scenarios import design_of
from planner.study.design import Design
from ui.sensitivity.page import SensitivityPage
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import Combo, column, heading, holder, row, text_label
from ui.widgets.plot import PlotView
from ui.widgets.table_panel import TablePanel


class RankingPage(SensitivityPage):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(session, parent)
        self._result = Combo("Rank by", "Response, rates and costs move invitations, years and cost, but not n.")
        self._chosen = ""
        self._result.activated.connect(self._choose)
        self._choice = holder(row(text_label("Rank by", wrap=False), (self._result, 1), gap=16))
        advice = "A long bar marks an input that is worth defending. To try a wider range, use a sweep."
        notes = [text_label(text, MUTED) for text in (METHOD, advice)]
        self.controls = holder(column(heading("Which inputs matter most?"), self._choice, *notes))
        self.chart, self.table = PlotView("Ranking"), TablePanel("Ranking table")
        self.results = holder(column(self.finding, (self.chart, 64), (self.table, 36), gap=8))

    def _choose(self) -> None:
        self._chosen = self._result.key
        self.changed.emit()

    def refresh(self) -> tuple[Design, str]:
        options = results_of(self.session.study)
        key = self._chosen if self._chosen in options else main_result(self.session.study)
        self._result.set_options(options)
        self._result.choose(key)
        self._choice.setVisible(len(options) > 1)
        return design_of(self.session.study), key

    @staticmethod
    def work(question: tuple[Design, str], progress: Progress) -> tuple[Ranking, str]:
        ranking = rank_inputs(*question, progress)
        return ranking, f"{ranking_sentence(ranking)} {basis(question[0])}".strip()

    def show_answer(self, answer: tuple[Ranking, str]) -> None:
        ranking, sentence = answer
        self.finding.setText(sentence)
        self.chart.show_figure(ranking_figure(ranking))
        self.table.show_table(ranking_table(ranking))
