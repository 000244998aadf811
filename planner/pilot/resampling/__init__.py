"""The bootstrap, the simulated test of fit, and the intervals that rest on them."""
