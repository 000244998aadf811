"""The settings of the simulation check."""

from planner.base.schema import Model


class CheckSettings(Model):
    pass
