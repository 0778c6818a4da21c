"""Use cases. Each takes a `Table`, runs in one transaction, and knows nothing of Discord."""
