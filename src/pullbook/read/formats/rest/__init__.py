"""The shapes of GitHub's REST API, which the backup tools, Perceval and migration exports also use."""
