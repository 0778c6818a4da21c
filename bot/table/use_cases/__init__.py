"""What the cogs call. Each takes a `Table` first, and runs in one transaction."""
