"""The checks behind `battlekeep doctor`. They change nothing, and may run beside a hub or a node."""
