"""Changes + shields -> findings. Start at `judge.py`.

A pre-write hook imports much of this package, and start-up is most of what a hook costs. So the
modules on that path import `typing` only for the type checker, and heavy modules where they are
used.
"""
