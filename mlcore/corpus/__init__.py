"""Utterances, their spans and tags, and the files that hold them."""
