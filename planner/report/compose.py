"""From a study to its report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from string import ascii_uppercase

from planner.base.progress import Progress, in_stages, no_progress, stage
from planner.plan.plan import Plan, make_plan
from planner.present.plan.answer import Answer, answer
from planner.present.vocabulary import vocabulary
from planner.present.words.headline import headline
from planner.report.first_page import first_page, key_facts
from planner.report.goals import is_disputed
from planner.report.justification import justification
from planner.report.listing import shareable, study_listing
from planner.report.model import Attachment, Heading, Listing, Report
from planner.report.numbering import Item, numbered
from planner.report.references import SOFTWARE
from planner.report.sections import CONTENTS
from planner.report.text import full_stop, printable, sentences
from planner.study.file import study_text
from planner.study.report_settings import APPENDICES, SECTIONS, ReportSettings
from planner.study.study import Study

# strftime would name the month in the computer's language, and the report is in English.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass
class _Workings:
    solved: tuple[Plan, Answer] | None = None
    sections: dict[str, list[Item]] = field(default_factory=dict)


@lru_cache(maxsize=2)
def _workings(unworded: Study) -> _Workings:
    """Kept so that typing a title does not solve every sweep again. Two threads at worst do the same work twice."""
    return _Workings()


def _solved(study: Study, progress: Progress) -> tuple[Plan, Answer, dict[str, list[Item]]]:
    workings = _workings(study.changed(title=None, report=None))
    if workings.solved is None:
        plan = make_plan(study, progress)
        workings.solved = plan, answer(plan, plan.binding)
    return *workings.solved, workings.sections


def justification_text(study: Study, progress: Progress = no_progress) -> str:
    """It leaves page one behind, so it takes along what is known against the plan."""
    plan, said, _ = _solved(shareable(study), progress)
    against = [full_stop(finding.text) for finding in said.findings if finding.severity in ("problem", "caution")]
    paragraphs = justification(plan, study.report or ReportSettings(), is_disputed(plan, said))
    return "\n\n".join(filter(None, [*paragraphs, printable(sentences(*against))]))


def compose_report(study: Study, progress: Progress = no_progress) -> Report:
    study, settings = shareable(study), study.report or ReportSettings()
    plan, said, known = _solved(study, stage(progress, 0, 0.1))
    if "first-page" not in known:
        known["first-page"] = list(first_page(plan, said))
    paragraphs = justification(plan, settings, is_disputed(plan, said))
    items = [*known["first-page"], Heading("Sample-size justification"), *paragraphs]
    wanted = [key for key in CONTENTS if key not in settings.omit]
    for key, share in in_stages(wanted, stage(progress, 0.1, 1)):
        if key not in known:
            known[key] = [item for item in CONTENTS[key](study, plan, share) if item is not None]
    parts = {key: known[key] for key in wanted}
    if "study-file" not in settings.omit:
        printed = [Listing(study_listing(study))] if settings.print_study else []
        parts["study-file"] = [Attachment(study_text(study)), *printed]
    today = date.today()
    return Report(
        printable(study.title) or "Sample-size plan",
        printable(settings.author),
        f"{today.day} {_MONTHS[today.month - 1]} {today.year} · {SOFTWARE}",
        printable(headline(plan, vocabulary(study), is_disputed(plan, said), is_addressed=False)),
        tuple((label, printable(text)) for label, text in key_facts(study, plan, said)),
        tuple(numbered([*items, *_appendices(parts, vocabulary(study).data_heading)])),
        settings.paper,
        plan.size,
    )


def _appendices(parts: dict[str, list[Item]], data_heading: str) -> Iterator[Item]:
    contents = {name: [item for key in keys for item in parts.get(key, ())] for name, keys in APPENDICES.items()}
    for letter, name in zip(ascii_uppercase, filter(contents.get, contents), strict=False):
        yield Heading(
            f"Appendix {letter}. {data_heading if name == SECTIONS['pilot'] else name}", starts_page=letter == "A"
        )
        yield from contents[name]
