"""Prints pip constraints that pin each runtime dependency to the lower bound in pyproject.toml."""

import re
import sys
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).parent.parent / "pyproject.toml"
LOWER_BOUND = re.compile(r"(?P<name>[\w.-]+)>=(?P<version>[\w.]+)")

if __name__ == "__main__":
    for requirement in tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]["dependencies"]:
        bound = LOWER_BOUND.match(requirement)
        if not bound:
            sys.exit(f"pyproject.toml: {requirement!r} has no lower bound. Write it like NAME>=VERSION")
        print(f"{bound['name']}=={bound['version']}")
