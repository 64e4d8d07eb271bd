"""Keeping data, and removing it: backups, pruning, erasure and deletion."""
