"""The wire protocol for other languages, generated from the types that the server itself uses."""
