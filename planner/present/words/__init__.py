"""Phrases and sentences for each part of a study."""
