"""One closed-form goal solved under many priors, each search starting between the answers of its neighbours."""

from bisect import bisect

from planner.risk.problem import Problem
from planner.solver.search import crossing
from planner.solver.solve import Solution, solve_goal

_SAFE_MARGIN = 600  # beyond it, a margin has been clipped or is infinite


class Ladder:
    """The risk is factor(n) times a number that the prior sets. So another prior shifts the margin by the same
    amount at every n, and a larger shift never needs a smaller n."""

    def __init__(self) -> None:
        self._first: tuple[Problem, float] | None = None  # the first that was solved, and its height
        self._margins: dict[int, float] = {}  # of the first, by size
        self._heights: list[float] = []  # rising: each problem's margin at the least size
        self._solutions: list[Solution] = []

    def solve(self, problem: Problem) -> Solution:
        height = problem.margin(problem.goal.least_size)
        if not abs(height) < _SAFE_MARGIN:
            return solve_goal(problem)
        self._first = self._first or (problem, height)
        rung = bisect(self._heights, height)
        if not 0 < rung < len(self._heights) or not self._solutions[rung].runs:
            solution = solve_goal(problem)
        elif self._solutions[rung - 1] == self._solutions[rung]:
            return self._solutions[rung]
        else:
            solution = self._between(self._solutions[rung - 1], self._solutions[rung], height)
        self._heights.insert(rung, height)
        self._solutions.insert(rung, solution)
        return solution

    def _between(self, below: Solution, above: Solution, height: float) -> Solution:
        assert self._first is not None
        first, shift = self._first[0], height - self._first[1]

        def margin(n: int) -> float:
            if n not in self._margins:
                self._margins[n] = first.margin(first.textbook_size(n))
            return self._margins[n] + shift

        (low, _), (high, last) = below.runs[0], above.runs[0]
        if margin(low) <= 0:
            return below
        n = crossing(margin, low, high)
        return above if n == high else Solution("ok", ((n, last),))
