"""The data of a game: its options, actions, facts and state."""
