"""A market pool, whose claims tell of the tail's shape and not of the user's own frequency."""

import math

from planner.base.schema import Model


class Pool(Model):
    """A study's n is what its claims are worth: first those held, then those bought, then those that are waited for."""

    held: int
    bought: int  # other insurers' past claims
    own_share: float  # of those that are waited for
    difference: float  # the standard deviation of the log of the pool's index over the user's

    def weight(self, others: float) -> float:
        """The weight of each of so many claims from the pool, beside one of the user's (Bühlmann 1967)."""
        return 1 / (1 + others * self.difference**2)

    @property
    def at_hand(self) -> int:
        """What the claims that need no waiting are worth."""
        return self.held + math.floor(self.bought * self.weight(self.bought))

    def to_wait_for(self, n: float) -> float:
        """The claims, the user's and the pool's together, that make up the rest of n. It is a quadratic's root."""
        rest = max(n - self.at_hand, 0)
        fading = rest * (1 - self.own_share) * self.difference**2
        return 2 * rest / (1 - fading + math.sqrt((1 - fading) ** 2 + 4 * self.own_share * fading))

    def own(self, n: float) -> float:
        """How many claims the user has by then."""
        return min(n, self.held) + self.own_share * self.to_wait_for(n)
