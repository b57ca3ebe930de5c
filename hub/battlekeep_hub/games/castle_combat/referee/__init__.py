"""The decisions: what each tap, sensor event and timer does to the game."""
