"""The report: one model of its content, and a writer for each format."""
