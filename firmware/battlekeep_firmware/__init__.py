"""A sensor node: it watches pins and range sensors, and sends sensor events to the hub."""
