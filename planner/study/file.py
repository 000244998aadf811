"""Reading and writing study files."""

import re
import tomllib
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.base.files import write_atomically
from planner.study.study import FORMAT, Study
from planner.study.toml_text import STRING_OR_COMMENT, toml_text

LARGEST_FILE = 2**20
# tomllib takes quadratic time and memory over a key of very many dotted parts. A study's keys have at most four.
_DEEP_KEY = re.compile(r"(?<![\w-])(?:[\w-]++[ \t]*+\.[ \t]*+){6}")
_TOO_DEEP = "it is nested far more deeply than any study. Open a file that Pareto Planner saved."


def parse_study(text: str) -> Study:
    """Reads a study of any released format.

    Parameters
    ----------
    text
        The TOML of a study file.

    Examples
    --------
    >>> parse_study(save_study(study, "plan.toml")) == study
    True
    """
    if _DEEP_KEY.search(STRING_OR_COMMENT.sub("x", text)):
        raise InputError(_TOO_DEEP)
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
        mend = 'Mend that line: text needs straight quotes, as in "gamma", and numbers are written as in 0.05.'
        raise InputError(f"it is not valid TOML: {str(error)[:200]}. {mend}") from None
    _check_format(document)
    return Study.parse(document)


def _check_format(document: dict[str, Any]) -> None:
    found = next((value for key, value in document.items() if key.lower() == "format"), None)
    if found is None:
        raise InputError(f"is missing. A study file starts with the line: format = {FORMAT}", ("format",))
    if isinstance(found, int) and found > FORMAT:
        raise InputError(
            "it was saved by a newer version, in a format that this one cannot read. Update Pareto Planner."
        )


def load_study(path: str | Path) -> Study:
    """Opens a study file.

    Parameters
    ----------
    path
        A UTF-8 TOML file of at most 1 MB.

    Examples
    --------
    >>> text = save_study(study, "plan.toml")
    >>> load_study("plan.toml") == study
    True
    """
    return read_study(path)[0]


def read_study(path: str | Path) -> tuple[Study, str]:
    """The study, and the file's text, from which `save_study` can keep the comments."""
    try:
        with Path(path).open("rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError("it is larger than the limit of 1 MB for a study. Check that it is the right file.")
        text = data.decode("utf-8-sig")
        return parse_study(text), text
    except OSError as error:
        cause = f"{(error.strerror or 'it cannot be read').lower()}. Check its name and folder."
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text. If it is a study, save it again with the encoding UTF-8."
    except InputError as error:
        cause = str(error)
    raise InputError(f"Could not open {path}: {cause}")


def study_text(study: Study, original: str = "") -> str:
    """`original` is the text of a valid study that this one came from. Its comments are kept."""
    return toml_text(study.to_document(), original, lambda text: parse_study(text).to_document())


def save_study(study: Study, path: str | Path, original: str | None = None) -> str:
    """Writes a study, and returns the text. The file is either the old one or the whole new one.

    Parameters
    ----------
    study
        The study.
    path
        The file to write.
    original
        The text whose comments are kept. By default, that of the study which is replaced.

    Examples
    --------
    >>> save_study(study, "plan.toml").splitlines()[0]
    'format = 3'
    """
    text = study_text(study, _replaced_text(Path(path)) if original is None else original)
    data = text.encode()
    if len(data) > LARGEST_FILE:
        raise InputError(
            "The study is larger than the limit of 1 MB, and could not be reopened. Remove some scenarios."
        )
    write_atomically(Path(path), data)
    return text


def _replaced_text(path: Path) -> str:
    try:
        return read_study(path)[1] if path.is_file() else ""
    except (InputError, OSError):  # it is no study
        return ""
