"""Named detectors that a shield selects with `check:`."""
