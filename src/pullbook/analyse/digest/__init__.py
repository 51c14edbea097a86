"""What happened in a repository, in a month or between any two days."""
