"""Installing hooks for git and for agents, and answering them."""
