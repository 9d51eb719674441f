"""What support and operators can do, over HTTP."""
