"""Webhooks as the store keeps them. The log is their queue, so each needs only a cursor."""
