"""Which rows are observations, and the questions to ask where that is in doubt."""
