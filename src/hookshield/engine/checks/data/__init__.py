"""Checks on database migrations."""

from hookshield.engine.checks import in_path

MAY_BE_A_MIGRATION = in_path(".sql", "migrat", "versions/", "alembic", "revisions/")
