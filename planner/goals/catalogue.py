"""The list of goals. A new goal is one new file and one entry here."""

from typing import Annotated

from pydantic import PlainValidator

from planner.base.schema import parse_one_of
from planner.goals.gini import GiniGoal
from planner.goals.goal import Goal
from planner.goals.index import IndexGoal
from planner.goals.index_test import IndexTestGoal
from planner.goals.quantile import QuantileGoal
from planner.goals.scale import ScaleGoal
from planner.goals.shortfall import ShortfallGoal
from planner.goals.top_share import TopShareGoal
from planner.goals.two_group_test import TwoGroupTestGoal

_KINDS: tuple[type[Goal], ...] = (
    IndexGoal,
    ScaleGoal,
    QuantileGoal,
    ShortfallGoal,
    GiniGoal,
    TopShareGoal,
    IndexTestGoal,
    TwoGroupTestGoal,
)
GOALS = {kind.model_fields["target"].default: kind for kind in _KINDS}
QUESTIONS = tuple((kind, question) for kind in _KINDS for question in kind.QUESTIONS)
AnyGoal = Annotated[Goal, PlainValidator(lambda data: parse_one_of(GOALS, "target", data))]
