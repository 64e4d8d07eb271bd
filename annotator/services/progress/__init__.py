"""How the review is going: what the Progress pages and their endpoints show."""
