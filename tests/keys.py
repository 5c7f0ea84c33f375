"""Reviewers' ssh keys, made for one test."""

import subprocess
from pathlib import Path


class Key:
    """`line` is what a reviewer list holds; the object itself is the private key's path."""

    def __init__(self, folder, name):
        self.path = Path(folder) / name
        self.path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", self.path], check=True)
        self.email = f"{name}@example.com"
        self.line = f"{self.email} {Path(f'{self.path}.pub').read_text().strip()}"

    def __fspath__(self):
        return str(self.path)
