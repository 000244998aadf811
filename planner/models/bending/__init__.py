"""Tails that bend: their laws, the prior on their shape, and the fit to their largest values."""
