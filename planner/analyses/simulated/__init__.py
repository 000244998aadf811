"""Analyses whose errors are simulated: a fit to the largest values, at random or under a survey's design."""
