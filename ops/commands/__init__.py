"""One module for each command, or group of commands. Each has a Typer `app`.

Every run loads all of these modules, so each imports what is heavy only when its command runs.
"""
