"""The Sync Plan: who has to follow a change, in what order, and carrying that out."""
