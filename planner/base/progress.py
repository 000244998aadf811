"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

# Takes the share done, from 0 to 1, and raises Cancelled to stop the work.
Progress = Callable[[float], None]
T = TypeVar("T")


class Cancelled(Exception):
    """Nobody wants the result any more."""


def no_progress(share: float) -> None:
    """The default, for callers that neither watch nor cancel."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one step that fills `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * share)


def in_stages(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item with its equal share of the progress, whose start is reported."""
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item, stage(progress, done / len(items), (done + 1) / len(items))
