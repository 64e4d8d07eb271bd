"""Training, running and scoring token classifiers."""
