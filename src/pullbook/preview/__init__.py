"""`pullbook serve`: a server that answers as GitHub Pages does, and a site on it that follows its inputs."""
