"""What hardware/draw.py draws."""
