"""Step 1: what do you want to learn?"""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar, QWidget

from planner.base.inputs import Choice
from planner.goals.catalogue import QUESTIONS
from planner.goals.goal import Goal
from planner.goals.limits import limits_of
from planner.goals.losses import LOSSES
from planner.study.design import MOST_GOALS
from planner.study.editing import with_goal, with_question
from planner.study.study import Study
from ui.session import Session
from ui.widgets.basics import button, column, heading, row
from ui.widgets.form import Form, Row, rows_of


def _question_options() -> dict[str, str]:
    options = {}
    for topic in dict.fromkeys(question.topic for _, question in QUESTIONS):
        options[f"#{topic}"] = topic
        options |= {
            str(place): question.label for place, (_, question) in enumerate(QUESTIONS) if question.topic == topic
        }
    return options


_QUESTION = Choice("Question", "What the study is meant to find out.", _question_options())


def _choice(goal: Goal, key: str, options: dict[str, str]) -> list[Row]:
    declared = goal.inputs()[key]
    return [Row(key, Choice(declared.label, declared.help, options), getattr(goal, key))] if len(options) > 1 else []


def _goal_rows(goal: Goal) -> list[Row]:
    own = [key for key in goal.own_keys() if key not in goal.question.fixes]
    of_loss = [key for key in own if key in ("confidence", "max_length", "tolerance")]
    scale = [key for key in own if key == "scale_known"]
    return [
        Row("question", _QUESTION, str(QUESTIONS.index((type(goal), goal.question)))),
        *rows_of(goal, *(key for key in own if key not in of_loss + scale)),
        *_choice(goal, "loss", {loss: LOSSES[loss].label for loss in goal.METHODS}),
        *_choice(goal, "method", dict(goal.METHODS[goal.loss])),
        *rows_of(goal, *scale, *of_loss),
        *(Row(name, limit.kind, limit.value) for name, limit in limits_of(goal).items()),
        *rows_of(goal, "criterion", *(["assurance"] if goal.criterion == "quantile" else [])),
    ]


class GoalStep(QWidget):
    selected = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._chosen = session, 0
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName("Goals")
        self.tabs.currentChanged.connect(self._select)
        self.add = button("+ Add a goal", "The sample size will meet all goals at once.", self._add)
        self.remove = button("Remove goal", "Remove the goal that is shown.", self._remove)
        self.form = Form(session, self._apply)
        picker = row(self.tabs, self.remove)
        picker.setStretch(0, 1)
        self.setLayout(column(row(heading("1  What do you want to learn?"), None, self.add), picker, self.form, gap=4))
        session.opened.connect(self._start_over)

    @property
    def place(self) -> int:
        return min(self._chosen, len(self._session.study.goals) - 1)

    def refresh(self) -> None:
        goals = self._session.study.goals
        self.tabs.blockSignals(True)
        while self.tabs.count() > len(goals):
            self.tabs.removeTab(self.tabs.count() - 1)
        while self.tabs.count() < len(goals):
            self.tabs.addTab(f"Goal {self.tabs.count() + 1}")
        self.tabs.setCurrentIndex(self.place)
        self.tabs.blockSignals(False)
        self.tabs.setVisible(len(goals) > 1)
        self.remove.setVisible(len(goals) > 1)
        self.add.setEnabled(len(goals) < MOST_GOALS)
        self.form.show_rows(_goal_rows(goals[self.place]))

    def _apply(self, study: Study, values: dict[str, Any]) -> Study:
        if "question" in values:
            return with_question(study, self.place, *QUESTIONS[int(values["question"])])
        goal, updates = study.goals[self.place], dict[str, Any]()
        limits = limits_of(goal)
        for key, value in values.items():
            updates |= {"max_risk": limits[key].to_risk(value)} if key in limits else {key: value}
        return with_goal(study, self.place, goal.revised(**updates))

    def _start_over(self) -> None:
        self._chosen = 0

    def _select(self, place: int) -> None:
        self._chosen = place
        self._session.end_gesture()
        self.form.forget_input()
        self.selected.emit()

    def _add(self) -> None:
        study = self._session.study
        self.form.forget_input()
        self._chosen = len(study.goals)
        self._session.commit(with_question(study, self._chosen, *QUESTIONS[0]))
        self.form.fields["question"].widget.setFocus()

    def _remove(self) -> None:
        self.form.forget_input()
        self._session.commit(self._session.study.with_value(("goals", self.place), None))
