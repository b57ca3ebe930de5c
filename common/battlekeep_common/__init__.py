"""The code that a node and the hub both use."""
