"""The present study and its scenarios, side by side."""

from PySide6.QtCore import QObject

from planner.base.formatting import capitalised
from planner.base.progress import Progress, stage
from planner.base.tabular import ResultTable
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import measure, subject
from planner.sensitivity.comparison import scenario_sentence, scenario_table, solve_scenarios
from planner.sensitivity.scenario_figures import ScenarioFigures, scenario_figures
from planner.study.study import Study
from ui.sensitivity.page import SensitivityPage
from ui.sensitivity.scenario_controls import ScenarioControls
from ui.session import Session
from ui.widgets.basics import Combo, column, holder, row, text_label
from ui.widgets.plot import PlotView
from ui.widgets.table_panel import TablePanel

_NAMED_IN_SENTENCE = 4


class ScenariosPage(SensitivityPage):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(session, parent)
        self._editor = ScenarioControls(session)
        self._goal = Combo("Goal to plot", "The goal whose risk the plots show. The table covers all goals.")
        self._goal.activated.connect(self.changed)
        self._choice = holder(row(text_label("Goal to plot", wrap=False), (self._goal, 1), gap=16))
        self.controls = holder(column(self._editor, self._choice, gap=14))
        self.table = TablePanel("Scenario table")
        self.against_n, self.distributions = PlotView("Scenarios' risk against n"), PlotView("Scenarios' distributions")
        plots = row(self.against_n, self.distributions, gap=14)
        self.results = holder(column(self.finding, (plots, 60), (self.table, 40), gap=8))

    def refresh(self) -> tuple[Study, int]:
        study = self.session.study
        self._editor.refresh()
        place = min(max(self._goal.currentIndex(), 0), len(study.goals) - 1)
        words = vocabulary(study)
        names = [f"{capitalised(subject(goal, words))}: {measure(goal, words)}" for goal in study.goals]
        self._goal.set_options({str(at): f"{at + 1}. {name}" for at, name in enumerate(names)})
        self._goal.choose(str(place))
        self._choice.setVisible(len(names) > 1)
        return study.changed(sweeps=None), place

    @staticmethod
    def work(question: tuple[Study, int], progress: Progress) -> tuple[str, ScenarioFigures, ResultTable]:
        study, place = question
        entries = solve_scenarios(study, stage(progress, 0, 0.5))
        figures = scenario_figures(entries, place, stage(progress, 0.5, 1))
        note = figures.left_out if len(entries) > 1 else "There is nothing different to compare it with yet."
        return f"{scenario_sentence(entries, _NAMED_IN_SENTENCE)} {note}".strip(), figures, scenario_table(entries)

    def show_answer(self, answer: tuple[str, ScenarioFigures, ResultTable]) -> None:
        sentence, figures, table = answer
        self.finding.setText(sentence)
        self.against_n.show_figure(figures.against_n)
        self.distributions.show_figure(figures.distributions)
        self.table.show_table(table)

    def forget_input(self) -> None:
        self._editor.form.forget_input()
