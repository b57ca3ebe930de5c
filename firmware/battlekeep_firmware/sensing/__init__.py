"""From edges and readings to hits."""
