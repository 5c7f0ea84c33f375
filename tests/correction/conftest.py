import pytest

from correctionkit import Project
from keys import Key


@pytest.fixture
def project(repo):
    return Project(repo.path)


@pytest.fixture
def key(tmp_path):
    return Key(tmp_path / "keys", "first")
