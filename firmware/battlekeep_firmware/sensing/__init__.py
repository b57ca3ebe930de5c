"""Turns edges on pins, and range readings, into sensor events."""
