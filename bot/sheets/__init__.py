"""Character files."""
