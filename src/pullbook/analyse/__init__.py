"""Groups, relations, metrics and release notes: pure functions of the model."""
