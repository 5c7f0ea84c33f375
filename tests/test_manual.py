"""The README and the manual, run as they are written."""

import os
import re
import shutil
import sys

import pytest

from kit import CONFLICT, PROJECT, Folder

README = PROJECT / "README.md"
PAGES = [README, *sorted(PROJECT.glob("docs/*.md"))]
URL = "https://example.com/hookshield.git"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def files_in(page):
    """The YAML blocks whose first line is a comment that names their file."""
    named = ((re.match(r"# (\.\S+\.yaml)", block), block) for block in blocks(page, "yaml"))
    return [(name[1], block) for name, block in named if name]


@pytest.fixture
def published(repo, tmp_path):
    """Git fetches the README's URL from a copy of this checkout."""
    copy = tmp_path / "hookshield"
    shutil.copytree(PROJECT, copy, ignore=shutil.ignore_patterns(".git", ".venv", "*_cache"))
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Release"]):
        Folder(copy).git(*command)
    repo.git("config", "--global", f"url.file://{copy}.insteadOf", URL)


def test_the_readme_installs_it_and_it_blocks(repo, published, scratch_home):
    installed = scratch_home / ".local" / "bin"
    env = {"PATH": f"{installed}{os.pathsep}{os.environ['PATH']}"}
    (commands,) = blocks(README, "sh")
    repo.run("sh", "-ec", commands, env=env)
    assert repo.git("config", "hookshield.command") == str(installed / "shield")
    repo.stage({"a.txt": CONFLICT})
    assert "conflict-markers" in repo.run("git", "commit", "-m", "Bad", env=env, code=1).output


def test_the_readme_adds_it_to_pre_commit_and_it_blocks(repo, published):
    repo.publish(dict(files_in(README)))
    repo.run("pre-commit", "install")
    repo.stage({"a.txt": CONFLICT})
    assert "conflict-markers" in repo.run("git", "commit", "-m", "Bad", code=1).output
    repo.git("commit", "-m", "Bad", "--no-verify")
    assert "conflict-markers" in repo.run("git", "push", "origin", "main", code=1).output


def test_the_demo_runs_the_tutorial(tmp_path):
    demo = Folder(tmp_path).run(sys.executable, PROJECT / "docs/demo.py", env={"TMPDIR": tmp_path})
    assert "refused this write" in demo.stdout
    assert "advice swallowed-exception" in demo.stderr
    assert demo.stderr.count("blocked request-timeout") == 2
    with open(demo.stdout.split("The report is ")[1].strip(), encoding="utf-8") as report:
        assert "request-timeout" in report.read()


@pytest.mark.parametrize("name", ["shields.md", "report.md"])
def test_a_page_runs(repo, name):
    page = PROJECT / "docs" / name
    repo.publish(dict(files_in(page)))
    assert repo.run("sh", "-ec", "".join(blocks(page, "sh"))).stdout


@pytest.mark.parametrize("page", [p for p in PAGES[1:] if files_in(p)], ids=lambda page: page.name)
def test_the_settings_on_a_page_load(repo, page):
    for name, text in files_in(page):
        repo.write({name: text})
        assert repo.shield("list", "--format", "json").json["shields"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], path


def test_the_command_reference_is_current():
    written = Folder(PROJECT).run(sys.executable, "docs/commands.py").stdout
    assert (PROJECT / "docs/commands.md").read_text(encoding="utf-8") == written, "run `make docs`"
