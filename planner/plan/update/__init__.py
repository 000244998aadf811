"""Adding new observations to a study, as at a renewal."""
