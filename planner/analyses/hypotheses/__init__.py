"""Tests, and their power."""
