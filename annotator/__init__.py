"""The Django project: the store, its services, and the pages, API and commands on top."""
