"""Tagmend's algorithms: plain Python, with no Django, no Celery and no printing."""
