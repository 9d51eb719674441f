"""Who serves a store: servers, nodes, and their leases."""
