"""A cache is trusted only by the same code, on the same Python, with the same libraries.

The first build of each test misreads "Right" as "Stale", as another version might. So "Stale" is on the site
for exactly as long as the cache is trusted.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from dumps import REPO, ROOT, build, pull, tree, write

from pullbook.code_version import code_version
from pullbook.read import detection
from pullbook.read.detection import read_dump

DEPENDENCIES = [
    re.match(r"[\w-]+", requirement)[0]
    for requirement in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
]
SHAPE_NO_OUTPUT = ["click", "httpx", "rich", "watchfiles"]
SHAPE_OUTPUT = [*(name for name in DEPENDENCIES if name not in SHAPE_NO_OUTPUT), "mdurl"]

MISREADING = """
from pullbook.read import detection
from pullbook.read.detection import read_dump
detection.read_dump = lambda data: read_dump(data.replace(b"Right", b"Stale"))
"""


def is_stale():
    return "Stale" in Path("site", REPO, "pull/1.html").read_text("utf-8")


@pytest.fixture
def misread(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(detection, "read_dump", lambda data: read_dump(data.replace(b"Right", b"Stale")))
        build(pull(1, title="Right"))
    assert is_stale()
    code_version.cache_clear()  # as a new process would find it
    yield
    code_version.cache_clear()


def upgrade(library, monkeypatch):
    folder = Path("newer", f"{library.replace('-', '_')}-999.dist-info")
    write(folder, METADATA=f"Metadata-Version: 2.1\nName: {library}\nVersion: 999\n")
    monkeypatch.syspath_prepend(folder.parent.resolve())


@pytest.mark.parametrize("library", SHAPE_OUTPUT)
def test_another_version_of_a_library_drops_the_cache(misread, monkeypatch, library):
    upgrade(library, monkeypatch)
    build()
    assert not is_stale()


def test_libraries_that_shape_no_output_leave_the_cache(misread, monkeypatch):
    for library in SHAPE_NO_OUTPUT:
        upgrade(library, monkeypatch)
    build()
    assert is_stale()


def test_another_version_of_python_drops_the_cache(misread, monkeypatch):
    monkeypatch.setattr(sys, "version", sys.version.replace("3.", "4.", 1))
    build()
    assert not is_stale()


def build_with(package, *flags, prelude=""):
    script = f"{prelude}\nfrom pullbook.cli import main\nmain()"
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    subprocess.run([sys.executable, "-c", script, "build", "dumps", *flags], env=environment, check=True)


@pytest.fixture
def package():
    """A copy of pullbook, laid out as when it is installed, that has built the site once."""
    copy = Path("installed/pullbook").resolve()
    shutil.copytree(ROOT / "src/pullbook", copy, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("templates", "static"):
        shutil.copytree(ROOT / name, copy / name)
    write(copy / "render", **{"zz.py": "# a module to move"})
    write(Path("dumps"), pull(1, title="Right"))
    build_with(copy, prelude=MISREADING)
    assert is_stale()
    return copy


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


@pytest.mark.parametrize("choose", [min, max], ids=["at the top", "deepest"])
def test_an_edit_anywhere_in_the_code_drops_the_cache(package, choose):
    module = choose(sorted(package.rglob("*.py")), key=lambda file: len(file.parts))
    append(module, "# edited\n")
    build_with(package)
    assert not is_stale()


def test_moving_a_module_drops_the_cache(package):
    # It keeps its name, its text and its place in the order of files.
    (package / "render/zz").mkdir()
    (package / "render/zz.py").rename(package / "render/zz/zz.py")
    build_with(package)
    assert not is_stale()


def test_the_same_code_installed_elsewhere_trusts_the_cache(package):
    elsewhere = package.parent.rename(package.parent.with_name("elsewhere"))
    build_with(elsewhere / "pullbook")
    assert is_stale()


@pytest.mark.parametrize("file", ["templates/base.html", "static/colours.css"])
def test_an_edit_to_a_shipped_file_reaches_the_site(package, file):
    write(Path("dumps"), pull(1))
    build_with(package)
    before = tree("site")
    append(package / file, "/* edited */\n")
    build_with(package)
    build_with(package, "--no-cache", "-o", "clean")
    assert tree("site") == tree("clean") != before
