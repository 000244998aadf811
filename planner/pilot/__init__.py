"""Fitting a Pareto tail to pilot data. Start-up imports `summary`, so this file imports nothing."""
