"""The code behind hardware/draw.py."""
