"""The review desk's endpoints."""
