"""What a study keeps of its pilot. None of it needs the rows."""
