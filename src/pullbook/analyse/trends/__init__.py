"""How the work changes over time, and whether it is getting better. docs/reports.md has the rules."""
