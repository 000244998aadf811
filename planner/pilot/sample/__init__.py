"""A pilot's values as they were recorded, in the forms that fitting and resampling take."""
