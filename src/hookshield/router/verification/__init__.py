"""The gates that a tier asks for, run on one commit."""
