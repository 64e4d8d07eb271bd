"""Call insights in a project."""
