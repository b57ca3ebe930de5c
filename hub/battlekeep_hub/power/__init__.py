"""Switching the table off, from a tablet or by its power button."""
