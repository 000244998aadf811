"""Updating a study with new data, off the GUI thread, and the questions that may stand in the way."""

import io
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.progress import Progress
from planner.plan.update.new_data import CountedTwice, ShareInDoubt
from planner.plan.update.renewal import update
from planner.present.pilot.updates import renewal_sentences
from planner.study.study import Study
from planner.table.questions import Question, Reply

Answers = dict[str, dict[str, Any]]  # by its label, the arguments of `update` that each answer sets


def try_update(
    study: Study, data: str | tuple[Path, ...], answered: dict[str, Any], folder: Path | None, progress: Progress
) -> tuple[Study | None, str, Answers]:
    """The updated study and what changed in it, or else a question and its answers."""
    given = answered.get("changes", {})

    def adding(answer: Reply) -> dict[str, Any]:
        joined = {key: given.get(key, ()) + value for key, value in answer.changes.items() if isinstance(value, tuple)}
        return {"changes": {**given, **answer.changes, **joined}}

    try:
        new = io.StringIO(data) if isinstance(data, str) else data
        renewal = update(study, new, folder=folder, progress=progress, **answered)
    except CountedTwice as doubt:
        ways = {"They are all new": {"all_new": True}, "They hold everything so far": {"replace": True}}
        return None, str(doubt), ways
    except ShareInDoubt as doubt:
        whole = {"changes": {**given, "whole_population": True}}
        return None, str(doubt), {"Yes, update the share": whole, "No, keep the share": {"keep_share": True}}
    except Question as question:
        return None, question.text, {answer.label: adding(answer) for answer in question.answers[:4]}
    except InputError as error:
        names = ["The pasted text"] if isinstance(data, str) else [path.name for path in data]
        return None, f"{listing(names)} {'were' if len(names) > 1 else 'was'} not added: {error}", {}
    return renewal.study, " ".join(renewal_sentences(renewal)), {}
