"""Who is at the table: characters, the party and the GMs."""
