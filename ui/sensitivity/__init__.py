"""The Sensitivity tab."""
