"""Changes and shields in, findings out. Knows nothing of hooks, fleets or commands."""
