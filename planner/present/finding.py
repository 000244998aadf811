"""One short line that qualifies an answer, a fit or a check, with what can be done about it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

from planner.pilot.settings import PilotSettings

if TYPE_CHECKING:
    from planner.study.study import Study

# In the order shown. With a problem the result should not be used as it is, and with a caution it may mislead.
Severity = Literal["problem", "caution", "good", "note"]


@dataclass(frozen=True)
class Mend:
    """An edit of the study, a tab or page to go to then, or something that only the window can do."""

    label: str
    apply: "Callable[[Study], Study] | None" = None
    tab: str = ""
    act: Callable[[], object] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)  # what `refit` changes


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: Severity
    text: str
    mends: tuple[Mend, ...] = ()

    @property
    def calls_for_action(self) -> bool:
        """Only these stand beside an answer. Good news and remarks on the method are for the report's appendix."""
        return self.severity in ("problem", "caution") or (self.severity == "note" and bool(self.mends))

    @property
    def label(self) -> str:
        """The severity in a word, where its colour cannot be seen."""
        return self.severity.capitalize()


def refit(label: str, **settings: Any) -> Mend:
    """A mend that changes the pilot's settings, so the command line can give it as options. None resets a setting."""

    def apply(study: "Study") -> "Study":
        return study.changed(data=(study.data or PilotSettings()).changed(**settings))

    return Mend(label, apply, settings=settings)


def by_severity(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity)))
