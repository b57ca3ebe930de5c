"""Pins and range sensors behind one small interface, with a virtual twin."""
