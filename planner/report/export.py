"""Writing a study's report to a file, in the format that the file's name asks for."""

from pathlib import Path

from planner.base.errors import InputError
from planner.base.files import write_atomically
from planner.base.formatting import listing
from planner.base.progress import Progress, no_progress, stage
from planner.report.compose import compose_report
from planner.report.formats import FORMATS
from planner.report.model import Report
from planner.study.study import Study


def render_report(report: Report, suffix: str) -> bytes:
    """Each writer is imported on demand, so that a PDF does not pay for Word's library."""
    if suffix == "docx":
        from planner.report.word import docx_bytes

        return docx_bytes(report)
    if suffix == "html":
        from planner.report.web import html_bytes

        return html_bytes(report)
    from planner.report.pdf import pdf_bytes

    return pdf_bytes(report)


def export_report(study: Study, path: str | Path, progress: Progress = no_progress) -> Report:
    """If it fails or is cancelled, any earlier file stays whole."""
    path = Path(path)
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        endings = listing([f".{known}" for known in FORMATS], "or")
        raise InputError(f"Could not write {path}: a report's name must end in {endings}.")
    report = compose_report(study, stage(progress, 0, 0.7))
    progress(0.7)
    data = render_report(report, suffix)
    progress(1.0)
    write_atomically(path, data)
    return report
