"""The command line and the demo: the only code that wires the parts together."""
