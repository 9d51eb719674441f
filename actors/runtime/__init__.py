"""The machinery that every kind of actor runs on."""
