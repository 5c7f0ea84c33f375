"""A person's decisions, bound to exact content."""
