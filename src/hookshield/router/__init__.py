"""How much verification a change needs, and what it breaks elsewhere."""
