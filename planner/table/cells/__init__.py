"""A table's cells as they were read, and where its headings and data stand."""
