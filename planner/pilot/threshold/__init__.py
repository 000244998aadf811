"""Choosing where the tail starts."""
