"""The Python client of a Sagwan server."""
