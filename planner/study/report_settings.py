"""What the user adds to the report, and what they leave out."""

from typing import Annotated

from planner.base.inputs import Choice, Text
from planner.base.schema import Items, Model

# What follows the justification, in order.
SECTIONS = {
    "prior": "Design prior",
    "densities": "Distribution of the risk",
    "against-n": "Risk against sample size",
    "summary": "Summary of the risk",
    "recruitment": "Recruitment",
    "pilot": "Pilot data",
    "sensitivity": "Sensitivity",
    "formulas": "Formulas",
    "assumptions": "Assumptions",
    "references": "References",
    "study-file": "Study file",
}
PAPERS = {"a4": "A4", "letter": "US Letter"}


class ReportSettings(Model):
    author: Annotated[str, Text("Author", "Shown under the title.", 300)] = ""
    why: Annotated[str, Text("Why this target", "Why this precision is what the study needs.", 10_000)] = ""
    source: Annotated[str, Text("Where the prior comes from", "The data, papers or experts behind it.", 10_000)] = ""
    paper: Annotated[str, Choice("Paper", "The page size of the PDF and the Word document.", PAPERS)] = "a4"
    omit: Items[Annotated[str, Choice("Left out", "A section that the report leaves out.", SECTIONS)]] = ()
