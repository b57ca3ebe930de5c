"""The one file that carries a family's games and table file to another card or machine."""
