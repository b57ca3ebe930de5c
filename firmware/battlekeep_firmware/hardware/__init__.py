"""Pins and range sensors behind one small interface: a Pi's real ones, or virtual ones."""
