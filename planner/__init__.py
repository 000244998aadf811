"""Sample sizes for studies of Pareto tails."""
