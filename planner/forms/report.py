"""The Report tab's form: the user's own words, and what follows page one."""

from typing import Any

from planner.base.inputs import Flag
from planner.forms.items import Item, Section, Values, items_of
from planner.present.vocabulary import vocabulary
from planner.study.recruitment import recruitment_in_force
from planner.study.report_settings import APPENDICES, SECTIONS, ReportSettings
from planner.study.study import Study

_OF_THE_STUDY = ("title", "notes")


def words_section(study: Study) -> Section:
    own = items_of(study.report or ReportSettings(), "author", "why", "source", "paper")
    return Section(
        [
            *items_of(study, "title"),
            *own[:-1],
            items_of(study, "notes")[0].captioned("Notes for yourself, which no report prints"),
            own[-1],
        ],
        _edited,
    )


def contents_section(study: Study) -> Section:
    """A tick for each appendix that can be left out, and that the study has something for. Two share a line."""
    settings = study.report or ReportSettings()
    has = {"recruitment": recruitment_in_force(study), "pilot": study.pilot or study.looks}
    items = []
    for name in dict.fromkeys(name for key, name in SECTIONS.items() if has.get(key, True)):
        is_file = APPENDICES[name] == ("study-file",)
        label = vocabulary(study).data_heading if name == SECTIONS["pilot"] else name
        kind = Flag(label, "Attach the study to the report." if is_file else f"Include the appendix “{label}”.")
        items.append(Item(name, kind, any(key not in settings.omit for key in APPENDICES[name])))
    items += items_of(settings, "print_largest") if study.pilot and study.pilot.largest is not None else []
    items += items_of(settings, "print_study") if "study-file" not in settings.omit else []
    return Section([item.joined() if place % 2 else item for place, item in enumerate(items)], _edited)


def _edited(study: Study, values: Values) -> Study:
    """A study whose settings are all defaults has none, so typing and deleting leaves it unchanged."""
    settings = study.report or ReportSettings()
    omit, keys = set(settings.omit), dict[str, Any]()
    for key, value in values.items():
        if key in APPENDICES:
            omit = omit - set(APPENDICES[key]) if value else omit | set(APPENDICES[key])
        elif key in _OF_THE_STUDY:
            study = study.changed(**{key: value})
        else:
            keys[key] = value
    settings = settings.changed(omit=[key for key in SECTIONS if key in omit], **keys)
    return study.changed(report=settings if settings.to_document() else None)
