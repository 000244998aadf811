"""Fitting any tail model to the values above one threshold, and testing it."""
