"""Forgetting a user, and erasing a channel."""
