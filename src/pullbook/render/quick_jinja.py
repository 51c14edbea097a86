"""Jinja for the shipped templates, which need none of its guesses about attributes, items and calls."""

from collections.abc import MutableMapping
from typing import Any

import jinja2
import markupsafe
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame


class _Generator(CodeGenerator):
    """Writes plain Python where Jinja's own generator writes a call to the environment."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape_text = environment.escape_text")

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: object) -> None:
        self.write("(escape_text(value) if (value := ")

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: object) -> None:
        self.write(
            ").__class__ is str else value if value.__class__ is Markup "
            "else str(value) if value.__class__ is int else escape(value))"
        )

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
    # `escape` without its cost of making a Markup, which text that goes straight into the page does not need.
    escape_text = staticmethod(getattr(markupsafe, "_escape_inner", markupsafe.escape))

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every page copies these several times, and Jinja's own ChainMap is slow to copy."""
        return self.globals | dict(d or {})
