"""What the tablet says, in the table's language: `text.py` to write it, and a `.po` file for each language."""
