"""The distribution that a prior gives to a goal's risk."""
