"""The study: one frozen, validated value that is the saved file, the undo step and the cache key."""
