"""From a fix to a reviewed shield."""
