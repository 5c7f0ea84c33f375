"""Fixes in, ranked rules out. It knows no mistake in advance. Start at `search.synthesise`."""
