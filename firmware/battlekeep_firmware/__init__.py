"""A sensor node: pins in, events out."""
