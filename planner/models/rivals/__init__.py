"""The laws that are mistaken for Pareto's, and the test that tells them apart."""
