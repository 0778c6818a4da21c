"""The game at one table. Each use case takes a `Table`, and runs in one transaction.

Nothing here knows of Discord. A module imports only from those that come before it in this order,
which is also the order to read them in:

1. `table`: the table as one interaction finds it, with its caller and its GMs.
2. `actors` and `doors`: who a command means; a door's names, reach and changes.
3. `stats`: what an actor rolls against.
4. `judging` and `knowledge`: what a search finds, and who knows of it.
5. `ways`: each way past a door, which rolls, and returns its effects for others to apply.
6. `which_door`: the door that a command or a button means.
7. `visibility`: how much of an entry the table and the GMs may see.
8. `live`: the rest of a door's or a room's card.
9. `publishing`: sorting an entry into the cards that are to be sent.
10. `use_cases`: what the commands and buttons do. Begin with `attempt` in `use_cases.attempts`.
"""
