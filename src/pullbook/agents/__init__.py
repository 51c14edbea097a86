"""`pullbook mcp`: the tools that a coding agent is offered, and the form of their replies."""
