"""`sagwan demo`: bots play on a real server, which is killed in mid-fight."""
