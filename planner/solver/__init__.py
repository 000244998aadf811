"""Finding the sample sizes that meet a goal."""
