"""Small invented git histories."""

import copy
import os
import subprocess
from pathlib import Path

from dumps import REPO, at


class Repository:
    """Commits are an hour apart from 2 March 2025 unless a time is given. Each adds a file."""

    def __init__(self, path="clone", repo=REPO, options=()):
        self.path = Path(path).resolve()
        self.path.mkdir(parents=True)
        self._made = 0
        self.git("init", "--initial-branch=main", *options)
        if repo:
            self.git("remote", "add", "origin", f"https://github.com/{repo}.git")

    def git(self, *arguments, when=None, author="Ana", address="private@example.invalid"):
        when = when or at(2 + self._made // 24, f"{self._made % 24:02}:00:00")
        variables = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            variables[f"GIT_{role}_NAME"] = author
            variables[f"GIT_{role}_EMAIL"] = address
            variables[f"GIT_{role}_DATE"] = when
        command = ["git", "-C", self.path, *arguments]
        result = subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def _record(self, *arguments, **details):
        self._made += 1
        self.git(*arguments, **details)
        return self.git("rev-parse", "HEAD")

    def commit(self, message="A change", files=None, **details):
        for name, text in (files or {f"file{self._made}.txt": f"{self._made}\n"}).items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(text.encode())
        self.git("add", "--all")
        return self._record("commit", "--message", message, **details)

    def merge(self, branch, message="Merge a branch", **details):
        return self._record("merge", "--no-ff", "--message", message, branch, **details)

    def pick(self, sha, *options, **details):
        return self._record("cherry-pick", *options, sha, **details)

    def tag(self, name, **details):
        self._record("tag", "--annotate", "--message", name, name, **details)

    def branch(self, name, start="HEAD"):
        self.git("switch", "--create", name, start)

    def copy(self, path, *options, url=f"https://github.com/{REPO}.git"):
        """A clone of it that looks as though it came from `url`."""
        self.git("config", "uploadpack.allowFilter", "true")
        copied = copy.copy(self)
        copied.path = Path(path).resolve()
        self.git("clone", *options, self.path.as_uri(), copied.path)
        copied.git("remote", "set-url", "origin", url)
        return copied

    def lose(self, revision):
        """Deletes an object."""
        sha = self.git("rev-parse", revision)
        file = self.path / ".git/objects" / sha[:2] / sha[2:]
        file.chmod(0o600)
        file.unlink()

    def switch(self, name):
        self.git("switch", name)
