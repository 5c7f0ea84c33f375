import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from kit import Repo, scratch_environment

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path):
    """No test sees the caller's HOME, git settings or agent session."""
    with mock.patch.dict(os.environ, scratch_environment(tmp_path / "home"), clear=True):
        yield tmp_path / "home"


@pytest.fixture
def repo(tmp_path):
    """A repository with one published commit and no hooks."""
    made = Repo(tmp_path / "app")
    made.publish({"README.md": "# App\n"})
    return made
