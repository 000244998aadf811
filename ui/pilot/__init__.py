"""The Pilot data tab."""
