"""What a node and the hub say to each other, and the MQTT connection that carries it."""
