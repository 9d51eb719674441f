"""What players do with their own accounts: further logins, recovery, logout and erasure."""
