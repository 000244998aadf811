"""Simulating the planned study: under the exact model, and under what may go wrong."""
