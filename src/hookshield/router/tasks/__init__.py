"""Routing a task that is written in words."""
