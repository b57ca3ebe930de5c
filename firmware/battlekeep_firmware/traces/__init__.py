"""Traces: the edges of some pins, as CSV."""
