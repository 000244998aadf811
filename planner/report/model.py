"""A finished report. Its text is printable, and numbered, so a writer has only to lay it out."""

from dataclasses import dataclass

from planner.base.figure import Figure
from planner.present.finding import Finding

PAPER_MILLIMETRES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
ZOOMS = (1, 0.96, 0.92, 0.88, 0.84, 0.8)  # page one takes the first at which it fits


@dataclass(frozen=True)
class Heading:
    text: str
    starts_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Findings:
    items: tuple[Finding, ...]


@dataclass(frozen=True)
class Reference:
    text: str
    url: str  # may be empty


@dataclass(frozen=True)
class Equation:
    latex: str
    number: int
    legend: tuple[str, ...]  # words and symbols in turn; the symbols are set in italics, as in the formula


@dataclass(frozen=True)
class Picture:
    figure: Figure
    number: int
    caption: str


@dataclass(frozen=True)
class NumberedTable:
    number: int
    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    is_text: tuple[bool, ...]  # for each column

    @property
    def is_short(self) -> bool:
        """Whether to keep it on one page."""
        return len(self.rows) <= 26


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Attachment:
    """The study file. Each writer says where in its format to find it, and then gives `use`."""

    text: str
    name: str = "study.toml"
    media_type: str = "application/toml"
    use: str = "Open it in Pareto Planner, or run “pareto-planner-cli solve study.toml”, to repeat the calculation."


Block = Heading | Paragraph | Bullets | Findings | Reference | Equation | Picture | NumberedTable | Listing | Attachment


def kind_of(block: Block) -> str:
    """The name that the templates know it by."""
    return type(block).__name__.lower()


@dataclass(frozen=True)
class Report:
    title: str
    author: str
    imprint: str  # the date and the software
    headline: str
    facts: tuple[tuple[str, str], ...]  # under the headline, each with its label
    blocks: tuple[Block, ...]
    paper: str
    n: int | None  # the size that the study will have

    @property
    def figures(self) -> list[Figure]:
        return [block.figure for block in self.blocks if isinstance(block, Picture)]
