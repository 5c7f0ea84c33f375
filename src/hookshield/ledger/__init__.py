"""What the hooks saw, one line per event."""
