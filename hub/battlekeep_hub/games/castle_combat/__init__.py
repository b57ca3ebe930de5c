"""Castle Combat: the pieces, the rules and the referee."""
