"""The table of leaderboard entries, and the pages that are read from it."""
