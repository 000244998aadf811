"""Pinning, renaming and going back to scenarios."""

import math
from itertools import count
from typing import Any

from planner.base.errors import InputError
from planner.base.formatting import stated
from planner.priors.gamma import Gamma
from planner.priors.mixture import Mixture
from planner.priors.prior import Prior
from planner.study.design import Design, Scenario
from planner.study.study import MOST_ITEMS, Study


def _design_keys(design: Design) -> dict[str, Any]:
    return {key: getattr(design, key) for key in Design.model_fields if key != "checked"}


def design_of(design: Design) -> Design:
    """The design alone, without the name, title, sweeps and so on, so that equal designs compare equal."""
    return Design.parse(_design_keys(design))


def pinned(study: Study, name: str = "", design: Design | None = None) -> Study:
    """The study with `design`, or its own, as a new scenario. A name that is taken gets a number."""
    if len(study.scenarios) >= MOST_ITEMS["scenarios"]:
        raise InputError(f"A study holds at most {MOST_ITEMS['scenarios']} scenarios. Remove one first.")
    taken = {scenario.name for scenario in study.scenarios}
    numbered = (f"{name or 'Scenario'} {place}" for place in count(2 if name else len(taken) + 1))
    name = name if name and name not in taken else next(other for other in numbered if other not in taken)
    scenario = Scenario.parse({**_design_keys(design or study), "name": name})
    return study.changed(scenarios=(*study.scenarios, scenario))


def renamed(study: Study, place: int, name: str) -> Study:
    if not name.strip():
        raise InputError("is empty. Type a name.", ("name",))
    if any(other.name.strip() == name.strip() for at, other in enumerate(study.scenarios) if at != place):
        raise InputError("is that of another scenario. Choose a different one.", ("name",))
    return study.with_value(("scenarios", place, "name"), name)


def restored(study: Study, place: int) -> Study:
    """The scenario's design, with the study's own title, sweeps and scenarios."""
    return study.changed(**_design_keys(study.scenarios[place]))


def pinned_wider(study: Study, factor: float) -> Study:
    """Pins a copy in which each prior in use keeps its mean, and has `factor` times its variance."""
    priors = {name: study.priors.of(name) for name in study.parameters}
    if all(part.is_fixed for prior in priors.values() for _, part in prior.law.parts):
        raise InputError("A fixed value has no variance to multiply. Choose another family on the Plan tab.")
    wider = study.priors.changed(**{name: _widened(prior, factor) for name, prior in priors.items()})
    whose = "Each expert's variance" if any(isinstance(prior, Mixture) for prior in priors.values()) else "Variance"
    return pinned(study, f"{whose} × {stated(factor)}", study.changed(priors=wider, adopted=None))


def _widened(prior: Prior, factor: float) -> Prior:
    if isinstance(prior, Mixture):
        return prior.changed(parts=tuple(_widened(part, factor) for part in prior.parts))
    if prior.law.is_fixed:
        return prior
    uncut = prior.build_law()
    wanted, kind = Gamma.with_moments(uncut.mean, factor * uncut.variance), type(prior)
    try:
        keys = kind.keys_for(wanted, next(iter(kind.WAYS)), prior.in_terms("index"))
        wider = kind.parse({"name": prior.name, "weight": prior.weight, "above": prior.above, **keys})
        if math.isclose(wider.build_law().variance, wanted.variance, rel_tol=1e-6):
            return wider
    except InputError:
        pass
    raise InputError(
        f"The family “{kind.LABEL}” has no prior with the same mean and {stated(factor)} times the variance. "
        "Try a factor nearer to 1."
    )
