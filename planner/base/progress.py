"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable

# Takes the share done, from 0 to 1, and raises Cancelled to stop the work.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """Nobody wants the result any more."""


def no_progress(share: float) -> None:
    """The default, for callers that neither watch nor cancel."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one step that fills `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * share)
