"""Plans as people read them: sentences, figures and tables, free of Qt."""
