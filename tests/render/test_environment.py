import sys
import tempfile

import jinja2
import pytest

from pullbook.render.environment import bytecode_cache


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    made = tmp_path / "temporary"
    made.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(made))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    return made


def is_compiled(source="Hello, {{ name }}"):
    """Whether a new environment has to compile the template."""
    compiled = []

    class Watched(jinja2.Environment):
        def compile(self, *arguments):
            compiled.append(arguments)
            return super().compile(*arguments)

    environment = Watched(loader=jinja2.DictLoader({"page": source}), bytecode_cache=bytecode_cache())
    assert environment.get_template("page").render(name="Ana") == source.replace("{{ name }}", "Ana")
    return bool(compiled)


def test_a_template_is_compiled_once_for_each_edit(folder):
    assert [is_compiled(), is_compiled()] == [True, False]
    assert [is_compiled("Bye, {{ name }}"), is_compiled("Bye, {{ name }}")] == [True, False]
    assert len(list(folder.rglob("*.cache"))) == 1


def test_other_code_compiles_it_again(monkeypatch):
    is_compiled()
    monkeypatch.setattr("pullbook.render.environment.code_version", lambda: "another")
    assert is_compiled()


@pytest.mark.parametrize(
    "damage",
    [lambda data: data.replace(b"Hello", b"Jello"), lambda data: data[:60], lambda data: b""],
    ids=["changed", "cut short", "empty"],
)
def test_a_damaged_file_is_replaced(folder, damage):
    is_compiled()
    (file,) = folder.rglob("*.cache")
    file.write_bytes(damage(file.read_bytes()))
    assert [is_compiled(), is_compiled()] == [True, False]


def test_nothing_is_kept_where_python_keeps_no_bytecode(folder, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert is_compiled()
    assert not list(folder.iterdir())


def test_templates_work_without_the_folder(folder):
    folder.rmdir()
    assert [is_compiled(), is_compiled()] == [True, True]


def test_templates_work_where_their_file_cannot_be_written(folder):
    is_compiled()
    (file,) = folder.rglob("*.cache")
    file.unlink()
    file.mkdir()
    assert [is_compiled(), is_compiled()] == [True, True]
