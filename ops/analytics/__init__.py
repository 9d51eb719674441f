"""What analysts get: exports, dashboards and their routes."""
