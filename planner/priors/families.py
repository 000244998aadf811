"""The list of prior families that an expert can use. A new family is one new file and one entry here."""

from planner.priors.fixed import Fixed
from planner.priors.gamma import Gamma
from planner.priors.inverse_pareto import InversePareto
from planner.priors.lognormal import LognormalPrior
from planner.priors.prior import Prior
from planner.priors.uniform import Uniform

_KINDS: tuple[type[Prior], ...] = (Gamma, LognormalPrior, InversePareto, Uniform, Fixed)
SINGLE_FAMILIES = {kind.model_fields["family"].default: kind for kind in _KINDS}
