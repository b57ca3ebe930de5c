"""What is in the Castle Combat box, as data: its figures, its targets and their names."""
