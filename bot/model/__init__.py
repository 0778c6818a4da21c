"""Plain data, shared by every layer.

Much of it is stored as JSON by field name and tag, so those are part of the database format.
Class names are not.
"""
