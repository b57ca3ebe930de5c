"""The table file: reading it as people type it, and changing it."""
