"""Endpoints for what the Progress, Browse and Settings pages do."""
