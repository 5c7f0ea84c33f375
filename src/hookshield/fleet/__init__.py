"""Releases of approved shields, deployed to every repository."""
