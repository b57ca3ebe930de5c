"""The printed rules, and how each fact changes the state."""
