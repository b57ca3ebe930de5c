"""The hub: applies taps and sensor events to a game, and keeps the journal."""
