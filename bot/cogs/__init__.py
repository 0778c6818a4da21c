"""One cog for each capability. A handler reads options, calls one use case, and replies."""
