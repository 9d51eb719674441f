"""What players can ask of leaderboards: a page, and the match behind an entry."""
