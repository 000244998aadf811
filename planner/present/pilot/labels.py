"""What a pilot's index and scale are called in the user's field."""

from planner.pilot.fit import PilotFit
from planner.present.vocabulary import GENERAL, Vocabulary, of_magnitudes


def words_for(fit: PilotFit, words: Vocabulary) -> Vocabulary:
    """The data decide whether the index is a b-value, whatever the study held before."""
    if fit.pilot.magnitudes:
        return of_magnitudes(words)
    return GENERAL if words.index == "b-value" else words


def is_general(words: Vocabulary) -> bool:
    return words.is_technical and words.index != "b-value"


def index_label(words: Vocabulary) -> str:
    return "Index θ" if is_general(words) else words.index_heading


def scale_label(words: Vocabulary) -> str:
    return "Scale η" if is_general(words) else words.scale_heading


def the_index(words: Vocabulary) -> str:
    return "the index" if is_general(words) else words.the_index
