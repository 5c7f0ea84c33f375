"""Whether the organisation is learning, worked out from the ledger."""
