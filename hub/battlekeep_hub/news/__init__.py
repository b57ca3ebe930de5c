"""Named game events, and the three ways in which they leave the hub. Start reading at `reporter.py`."""
