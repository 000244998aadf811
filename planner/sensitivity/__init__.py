"""How the sample size depends on the inputs: sweeps, a ranking, and scenarios side by side."""
