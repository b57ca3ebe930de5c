"""Questions that the referee puts to a state. Nothing here changes one."""
