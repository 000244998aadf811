"""Estimating the Gini index of the tail."""

from planner.base.arrays import Floats
from planner.goals.goal import Formula, Question, TargetName
from planner.goals.inequality import TOPIC, InequalityGoal
from planner.goals.world import World
from planner.priors.terms import gini


class GiniGoal(InequalityGoal):
    QUESTIONS = (Question(TOPIC, "The Gini index of the tail"),)

    target: TargetName = "gini"

    def inequality(self, index: Floats) -> Floats:
        return gini(index)

    def inverse_index_at(self, inequality: Floats) -> Floats:
        return 2 * inequality / (1 + inequality)

    def truth_in(self, world: World) -> Floats:
        return world.gini()

    def subject(self) -> str:
        return "the Gini index of the tail"

    def definition(self) -> Formula:
        return Formula(r"\frac{1}{2 \theta - 1}", "")
