"""The sweeps that the Sensitivity tab saves with a study."""

from planner.base.schema import Model


class Sweep(Model):
    pass
