"""The policy repository's workflow, with its `shield` steps run as a runner would."""

import shutil

import pytest
import yaml

from fleetkit import NO_EXEC
from kit import NO_EVAL

WORKFLOW = ".github/workflows/shields.yml"


def run_job(fleet, name, **variables):
    """In a fresh checkout of the pushed branch. Gives the first exit code that is not 0."""
    runner = fleet.clone("hub", "--single-branch")
    steps = yaml.safe_load(runner.read(WORKFLOW))["jobs"][name]["steps"]
    scripts = [step["run"] for step in steps if "shield " in step.get("run", "")]
    assert scripts
    # The members here are folders, which need no login.
    shell = ("bash", "-eo", "pipefail", "-c")
    done = (runner.run(*shell, f"gh() {{ :; }}\n{x}", code=None, env=variables) for x in scripts)
    return next((each.code for each in done if each.code), 0)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_it_is_valid(fleet):
    assert fleet.home.run("actionlint").output == ""


def test_a_fleet_with_no_shield_yet_passes(fleet):
    fleet.share()
    assert run_job(fleet, "test") == 0


@pytest.mark.parametrize("folder", ["shields/fleet", "correction/queue"])
def test_a_failing_example_fails_it(fleet, folder):
    fleet.home.write({f"{folder}/no-exec.yaml": NO_EXEC.replace("int(", "exec(")})
    fleet.share()
    assert run_job(fleet, "test") != 0


def test_a_merge_is_deployed_by_the_shards_together(fleet):
    for name in ("web", "billing", "search"):
        fleet.add(name)
    fleet.approve(NO_EVAL)
    fleet.share()
    assert run_job(fleet, "test") == run_job(fleet, "prepare") == 0
    assert set(fleet.states().values()) == {"behind"}
    assert [run_job(fleet, "deploy", SHARD=f"{part}/2") for part in (1, 2)] == [0, 0]
    assert set(fleet.states().values()) == {"current"}
