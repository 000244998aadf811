"""The whole answer: its sentences, findings and tables."""
