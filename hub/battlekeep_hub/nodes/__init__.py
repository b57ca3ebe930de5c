"""What the hub knows of its nodes, and its MQTT link to them."""
