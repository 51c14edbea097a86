"""Jinja for the shipped templates, which need none of its guesses about attributes, items and calls."""

import re
from collections.abc import MutableMapping
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

_needs_escaping = re.compile("[&<>\"']").search


def _escaped(value: Any) -> str:
    """`escape` without its cost of making a Markup for text that goes straight into the page."""
    kind = type(value)
    if kind is str:
        return escape(value) if _needs_escaping(value) else value  # type: ignore[no-any-return]
    return value if kind is Markup else str(value) if kind is int else escape(value)  # type: ignore[no-any-return]


class _Generator(CodeGenerator):
    """Writes plain Python where Jinja's own generator writes a call to the environment."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.escaped")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Getitem(self, node: nodes.Getitem, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write("[")
        self.visit(node.arg, frame)
        self.write("]")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if forward_caller or node.kwargs or node.dyn_args or node.dyn_kwargs:
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.visit(node.node, frame)
        self.write("(")
        for argument in node.args:
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")

    def visit_CondExpr(self, node: nodes.CondExpr, frame: Frame) -> None:
        node.expr2 = node.expr2 or nodes.Const("")  # rather than a new Undefined each time
        super().visit_CondExpr(node, frame)


class QuickEnvironment(jinja2.Environment):
    code_generator_class = _Generator
    escaped = staticmethod(_escaped)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every page copies these several times, and Jinja's own ChainMap is slow to copy."""
        return self.globals | dict(d or {})
