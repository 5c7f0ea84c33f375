"""The policy in force in a repository: built-in, local and fleet shields, and its config."""
