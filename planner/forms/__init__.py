"""The Plan tab's forms, without Qt: which inputs a study shows, under which labels, and what editing each does."""
