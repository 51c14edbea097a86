"""GraphQL replies, and `gh --json`, which prints the same fields with its connections made plain lists."""

from pullbook.read.graphql.items import read_item
from pullbook.read.graphql.replies import is_node, is_reply, read_nodes, read_replies

__all__ = ["is_node", "is_reply", "read_item", "read_nodes", "read_replies"]
