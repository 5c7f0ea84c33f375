import pytest

from fleetkit import Fleet


@pytest.fixture
def fleet(tmp_path):
    """One member, `api`, and nothing released yet."""
    return Fleet(tmp_path / "fleet", "api")
