"""What the user adds to the report, and what they leave out."""

from typing import Annotated

from planner.base.inputs import Choice, Flag, Text
from planner.base.schema import Items, Model

# The appendices in order, each with the keys of its parts.
APPENDICES = {
    "Collecting the data": ("recruitment",),
    "Pilot data": ("pilot",),
    "Precision by size": ("summary", "against-n", "densities"),
    "Check by simulation": ("check",),
    "Sensitivity": ("sensitivity",),
    "Assumptions": ("assumptions",),
    "Prior": ("prior",),
    "Formulas": ("formulas",),
    "References": ("references",),
    "Study file": ("study-file",),
}
# What can be left out. A check that was run is always reported.
SECTIONS = {key: name for name, keys in APPENDICES.items() for key in keys if key != "check"}
PAPERS = {"a4": "A4", "letter": "US Letter"}


class ReportSettings(Model):
    author: Annotated[str, Text("Author", "Shown under the title.", 300)] = ""
    why: Annotated[str, Text("Why this target", "Why this precision is what the study needs.", 10_000)] = ""
    source: Annotated[str, Text("Where the prior comes from", "The data, papers or experts behind it.", 10_000)] = ""
    paper: Annotated[str, Choice("Paper", "The page size of the PDF and the Word document.", PAPERS)] = "a4"
    omit: Items[Annotated[str, Choice("Left out", "A section that the report leaves out.", SECTIONS)]] = ()
    print_largest: Annotated[
        bool, Flag("Print the largest value", "To two digits. It may tell a reader whose claim or fortune that is.")
    ] = False
    print_study: Annotated[
        bool, Flag("Print the study file too", "Print the study file's text as well as attaching it.")
    ] = False
