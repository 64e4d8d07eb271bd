"""Statistics about a review: what it found, what it left, and how far reviewers agree."""
