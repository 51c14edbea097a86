"""What shipped: joins the pull requests of a repository to its git history. `shipped` is the way in."""
