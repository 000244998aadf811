"""What making a pilot the prior did to a study's goals, in words."""

from planner.present.goals import method_label
from planner.study.study import Study


def moved_goals(before: Study, after: Study) -> list[str]:
    """A sentence for each goal whose loss or method the fitted tail does not offer."""
    found = []
    for place, (old, new) in enumerate(zip(before.goals, after.goals, strict=True), 1):
        labels = [(old.loss_kind.LABEL, new.loss_kind.LABEL), (method_label(old), method_label(new))]
        if moves := [f"“{now}” in place of “{was}”" for was, now in labels if was != now]:
            name = f"Goal {place}" if len(after.goals) > 1 else "The goal"
            found.append(f"{name} now uses {' and '.join(moves)}, which the fitted tail does not offer.")
    return found
