"""Executes GitHub's official schema over plain dicts, with the limits that the schema does not express.

A list stands for a connection, an exception for a field that fails, and a callable for a late value.
"""

import base64
import functools
import json
import re
from typing import NamedTuple

import graphql
from graphql.language import FieldNode

NODE_LIMIT = 500_000


class Refusal(Exception):
    def __init__(self, type, message):
        super().__init__(message)
        self.type = type


class Selected(NamedTuple):
    owner: str  # the name of its type
    name: str
    definition: graphql.GraphQLField
    arguments: dict
    parents: int  # how many it could have


@functools.cache
def load_schema(path):
    return graphql.build_schema(path.read_text(encoding="utf-8"), assume_valid=True, no_location=True)


@functools.cache
def parse(schema, text):
    document = graphql.parse(text, no_location=True)
    return document, graphql.validate(schema, document)


def selected(schema, parent, selections, parents=1, variables=None):
    """Each field of a query."""
    for node in selections.selections:
        if not isinstance(node, FieldNode):
            inner = schema.type_map[node.type_condition.name.value]
            yield from selected(schema, inner, node.selection_set, parents, variables)
        elif not node.name.value.startswith("__"):
            field = parent.fields[node.name.value]
            arguments = {
                each.name.value: graphql.value_from_ast_untyped(each.value, variables)
                for each in node.arguments or ()
            }
            yield Selected(parent.name, node.name.value, field, arguments, parents)
            if node.selection_set:
                size = arguments.get("first") or arguments.get("last") or len(arguments.get("ids", "1"))
                inner = graphql.get_named_type(field.type)
                yield from selected(schema, inner, node.selection_set, parents * size, variables)


def check_introspection(query):
    if len(re.findall(r"\bfields\b", query)) > 2:
        raise Refusal("INTROSPECTION_LIMIT_EXCEEDED", "Introspection fields may only be used 2 times.")


def price(fields):
    """Points and possible nodes, on the dearest reading of the rules: even a bare totalCount is charged."""
    requests = nodes = 0
    for _, _, field, arguments, parents in fields:
        if len(arguments.get("ids", ())) > 100:
            raise Refusal("ARGUMENT_LIMIT", "At most 100 ids can be looked up at once.")
        if "first" not in field.args:
            continue
        size = arguments.get("first", arguments.get("last"))
        if size is None:
            raise Refusal("MISSING_PAGINATION_BOUNDARIES", "A connection needs `first` or `last`.")
        if not 1 <= size <= 100:
            raise Refusal("EXCESSIVE_PAGINATION", "A page holds 1 to 100 records.")
        requests += parents
        nodes += parents * size
    if nodes > NODE_LIMIT:
        raise Refusal("MAX_NODE_LIMIT_EXCEEDED", f"This query could return {nodes:,} nodes.")
    return max(1, int(requests / 100 + 0.5)), nodes


def execute(schema, document, root, variables, is_app_token=False):
    result = graphql.execute_sync(
        schema, document, root, is_app_token, variable_values=variables, field_resolver=resolve
    )
    body = {"data": result.data}
    for error in result.errors or ():
        # Anything else is a fault in a test's data or in the query.
        assert isinstance(error.original_error, Refusal), f"{error.message} at {error.path}"
        entry = {"type": error.original_error.type, "path": error.path, "message": error.message}
        body.setdefault("errors", []).append(entry)
    return body


def resolve(source, info, **arguments):
    value = source.get(info.field_name)
    if callable(value):
        value = value(**arguments)
    if isinstance(value, Exception):
        raise value
    is_app_token = info.context
    if info.field_name == "requestedReviewer" and is_app_token and "Team" in value["__typename"]:
        return None  # with no error
    if info.field_name == "pullRequests" and not source.get("hasPullRequestsEnabled", True):
        value = []
    if info.field_name == "files" and source.get("is_huge"):
        return None  # with no error, and with changedFiles 0
    if "first" in arguments and not isinstance(value, dict):
        return connection(value or [], **arguments)
    return value


def connection(entries, first, after=None, orderBy=None, states=None, **defaults):
    if states:
        entries = [entry for entry in entries if entry["state"] in states]
    if orderBy == {"field": "UPDATED_AT", "direction": "DESC"}:
        keyed = sorted(((e["updatedAt"], e["number"]), e) for e in entries)[::-1]
    else:
        keyed = [((-index,), entry) for index, entry in enumerate(entries)]
    if after:
        try:
            last = tuple(json.loads(base64.b64decode(after)))
        except ValueError:
            raise Refusal("INVALID_CURSOR_ARGUMENTS", f"`{after}` is not a valid cursor.") from None
        keyed = [pair for pair in keyed if pair[0] < last]
    page = keyed[:first]
    cursor = base64.b64encode(json.dumps(page[-1][0]).encode()).decode() if page else None
    return {
        "totalCount": len(entries),
        "nodes": [entry for _, entry in page],
        "pageInfo": {"hasNextPage": len(keyed) > first, "endCursor": cursor},
    }
