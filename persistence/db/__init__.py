"""Connections, transactions and tables, on SQLite and PostgreSQL."""
