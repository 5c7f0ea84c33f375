"""How long the router takes on a fleet of 20 real packages, beside only parsing their files.

Usage: python benchmarks/index.py

It downloads the packages' wheels with pip, and neither installs nor runs them.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measuring import git, measure, median, output_of

PROVIDER = "requests"
PACKAGES = """
    requests==2.32.3 aiohttp==3.10.10 botocore==1.35.50 celery==5.4.0 django==4.2.16
    docker==7.1.0 fastapi==0.115.4 flask==3.0.3 google-auth==2.35.0 httpie==3.2.4
    networkx==3.2.1 poetry==1.8.4 pydantic==2.9.2 pytest==8.3.3 requests-oauthlib==2.0.0
    requests-toolbelt==1.0.0 scrapy==2.11.2 sphinx==7.4.7 sqlalchemy==2.0.36 twisted==24.7.0
"""
BARE_PARSE = """
import ast, glob
for path in glob.glob("../*/**/*.py", recursive=True):
    try:
        ast.parse(open(path, "rb").read())
    except SyntaxError:
        pass
"""


def make_fleet(folder: Path) -> None:
    download = ["pip", "download", "-q", "--no-deps", "--only-binary=:all:", "-d", folder]
    subprocess.run([sys.executable, "-m", *download, *PACKAGES.split()], check=True)
    repos = []
    for path in sorted(folder.glob("*.whl")):
        name, version = path.name.lower().split("-")[:2]
        repo = folder / name
        with zipfile.ZipFile(path) as wheel:
            wheel.extractall(repo, [each for each in wheel.namelist() if each.endswith(".py")])
        (repo / "pyproject.toml").write_text(f'[project]\nname = "{name}"\nversion = "{version}"\n')
        git(repo, "init", "-q")
        git(repo, "add", "-A")
        git(repo, "commit", "-qm", "Start")
        repos.append({"name": name, "url": str(repo)})
    (folder / "fleet.yaml").write_text(json.dumps({"repos": repos}))


def rename_a_class(repo: Path) -> None:
    for path in repo.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"HTTPAdapter", b"Transport"))
    git(repo, "commit", "-qam", "Rename")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, repo = Path(scratch), Path(scratch, PROVIDER)
        make_fleet(folder)
        rename_a_class(repo)
        os.environ["XDG_CACHE_HOME"] = str(folder / ".cache")
        lines = sum(path.read_bytes().count(b"\n") for path in folder.glob("*/**/*.py"))
        bare = measure(repo, sys.executable, "-Wignore", "-c", BARE_PARSE)
        route = ("shield", "route", "--fleet=../fleet.yaml", "--range=HEAD~..HEAD", "--format=json")
        cold = measure(repo, *route)
        warm = median(measure(repo, *route) for _ in range(5))
        breaks = [each for each in json.loads(output_of(repo))["impacts"] if each["breaking"]]
    print(f"{lines:,} lines; {len(breaks)} break, in {sorted({each['repo'] for each in breaks})}")
    print(f"cold: {cold.seconds:.1f} s, {cold.megabytes:.0f} MB; warm: {warm.seconds:.2f} s")
    print(f"cold/parse: {cold.seconds / bare.seconds:.2f}")


if __name__ == "__main__":
    main()
