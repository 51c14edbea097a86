"""Which changes went to which release branch, and which are still owed."""
