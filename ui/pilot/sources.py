"""What the tab reads off a study's data settings, and the settings that stand for pasted text."""

import hashlib
from pathlib import PureWindowsPath

from planner.base.formatting import listing
from planner.pilot.settings import PilotSettings
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.study.study import Study
from planner.table.settings import DataFile

PASTED = "Pasted data"


def pasted_file(text: str) -> DataFile:
    """A study holds no rows, so it knows pasted text by its checksum alone."""
    data = text.encode(errors="replace")
    return DataFile(path=PASTED, size=len(data), sha256=hashlib.sha256(data).hexdigest())


def file_name(file: DataFile) -> str:
    return PureWindowsPath(file.path).name  # it splits at either slash, and the study may be from another system


def has_source(settings: PilotSettings | None) -> bool:
    return settings is not None and bool(settings.files or settings.simulate)


def source_name(study: Study) -> str:
    if study.data and study.data.simulate:
        return "A simulated Pareto sample"
    if study.data and study.data.files:
        return listing([file_name(file) for file in study.data.files])
    return (study.pilot.file or "The study's data") if study.pilot else ""


def rests_on_its_data(study: Study) -> bool:
    """Whether the data in the tab are those that gave the study's pilot, so that new ones update the study."""
    if study.pilot is None or (study.data and study.data.simulate):
        return False
    return not (study.data and study.data.files) or study.pilot.file.startswith(file_name(study.data.files[0]))


def data_words(study: Study) -> Vocabulary:
    """The field's words for the data in the tab, which may be of another kind than those that the plan is for."""
    if study.data is None or not has_source(study.data):
        return vocabulary(study)
    population = study.population.model_copy(update={"values": "magnitudes" if study.data.magnitudes else "amounts"})
    return vocabulary(study.model_copy(update={"population": population}))
