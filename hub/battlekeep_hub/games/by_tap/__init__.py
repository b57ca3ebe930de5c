"""What the games without sensors share."""
