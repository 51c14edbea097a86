from fetch.fixtures import dumps, fetch, github, repo  # noqa: F401
