"""What the user adds to the report."""

from typing import Annotated

from planner.base.inputs import Text
from planner.base.schema import Model


class ReportSettings(Model):
    author: Annotated[str, Text("Author", "Shown under the title.", 300)] = ""
    why: Annotated[str, Text("Why this target", "Why this precision is what the study needs.", 10_000)] = ""
    source: Annotated[str, Text("Where the prior comes from", "The data, papers or experts behind it.", 10_000)] = ""
