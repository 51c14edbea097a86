"""Release notes: of a milestone, of what a release or a branch contains, or of a period."""
