"""Everything that writes to the store. Pages, API, admin, commands and tasks all call these."""
