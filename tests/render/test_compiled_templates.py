import os
import sys
from importlib.util import cache_from_source
from pathlib import Path

import jinja2
import pytest

from pullbook.render import compiled_templates
from pullbook.render.compiled_templates import CompiledTemplates

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    made = Path(cache_from_source(compiled_templates.__file__)).parent
    made.mkdir(mode=0o755, parents=True)
    return made


def is_compiled(source="Hello, {{ name }}"):
    """Whether a new environment has to compile the template."""
    compiled = []

    class Watched(jinja2.Environment):
        def compile(self, *arguments):
            compiled.append(arguments)
            return super().compile(*arguments)

    environment = Watched(loader=jinja2.DictLoader({"page": source}), bytecode_cache=CompiledTemplates())
    assert environment.get_template("page").render(name="Ana") == source.replace("{{ name }}", "Ana")
    return bool(compiled)


def test_a_template_is_compiled_once_for_each_edit(folder):
    assert [is_compiled(), is_compiled()] == [True, False]
    assert [is_compiled("Bye, {{ name }}"), is_compiled("Bye, {{ name }}")] == [True, False]
    assert len(list(folder.glob("*.jinja"))) == 1


def test_other_code_compiles_it_again(monkeypatch):
    is_compiled()
    monkeypatch.setattr(compiled_templates, "code_version", lambda: "another")
    assert is_compiled()


def test_a_damaged_file_is_replaced(folder):
    is_compiled()
    (file,) = folder.glob("*.jinja")
    file.write_bytes(file.read_bytes().replace(b"Hello", b"Jello"))
    assert [is_compiled(), is_compiled()] == [True, False]


@posix_only
@pytest.mark.parametrize("mode", [0o775, 0o757], ids=oct)
@pytest.mark.parametrize("what", ["folder", "file"])
def test_nothing_is_run_that_other_users_can_write(folder, what, mode):
    is_compiled()
    (folder if what == "folder" else next(folder.glob("*.jinja"))).chmod(mode)
    assert is_compiled()


def test_nothing_is_kept_where_python_keeps_no_bytecode(folder, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert is_compiled()
    assert not list(folder.glob("*.jinja"))


def test_templates_work_without_the_folder(folder):
    folder.rmdir()
    assert [is_compiled(), is_compiled()] == [True, True]
