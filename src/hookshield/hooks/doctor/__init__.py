"""`shield doctor`: proves each hook by sending a harmless violation through it."""
