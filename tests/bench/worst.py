"""The worst tables that the limits allow, written straight into a game's database."""

from contextlib import contextmanager

from bot.model import limits
from bot.model.doors import Door, DoorSpec, Modifier
from bot.model.records import Tries
from bot.model.searches import Feature
from bot.model.sheet import Attack, Sheet
from bot.model.ways import WayKey
from bot.store import Store
from bot.store.dungeon import RoomFeature
from bot.store.people import THEMSELF, Actor, Player
from bot.store.tables import TableState
from bot.text import key
from rules.gurps import Construction, Fatigue, Grade

PARTY, CROWD, UNSAVED_NAMES, THREADS = 40, 5_000, 8_000, 5_000
STRANGERS = 10**17  # The first id of users and threads that the simulated server does not have.


def text(kind, number, size=limits.NAME):
    """Alike up to the last digits, in capitals and accents of two to four bytes each."""
    return f"{kind} {'Éž𐐀ễ𐐁Ж𐐂𐐃𐐄 ' * size}"[: size - 5] + f"x{number:04}"


def prose(kind, number):
    return text(kind, number, limits.NOTE)


def largest_sheet(skills=limits.SKILLS, attacks=limits.ATTACKS):
    names = [text("Skill", number) for number in range(skills)]
    names[1:] = (f"{name[:70]} ({name[-7:]})" for name in names[1:])  # Each has a shorter name too.
    weapons = (text("Axe", number, 50) for number in range(attacks))
    return Sheet(
        **dict.fromkeys(("st", "dx", "iq", "ht", "will", "per", "fp"), 14),
        skills=dict.fromkeys(names, 12),
        bases=dict.fromkeys(names, "DX"),
        attacks=tuple(
            Attack(each, text("Swung", 0, 27), 12, "2d+1 cut", parry=9, block=9) for each in weapons
        ),
    )


def connection_of(game):
    return game.env.bot.dispatcher.database._connection


@contextmanager
def writing(game):
    with connection_of(game) as connection:
        connection.execute("BEGIN")
        yield Store(connection)


def dungeon(game):
    """The first room's texts are the longest allowed, and the rest share what room is left.

    Half of the doors are concealed, and no two things are as hard to find.
    """
    with writing(game) as store:
        for number in range(limits.DOORS):
            size = limits.NOTE if room_of(2 * number) == room_of(0) else 55
            spec = DoorSpec(
                Construction(lock=Grade.LIGHT),
                secret=True,
                room=(room_of(2 * number), room_of(2 * number + 1)),
                concealed=Modifier(-number) if number % 2 else None,
                **{each: text(each, number, size) for each in ("note", "sound", "trap", "works")},
            )
            store.doors.save_spec(Door(game.channel.id, spec, text("Door", number)))
            words = (text(each, number, size) for each in ("Niche", "Push"))
            feature = Feature(*words, modifier=-number)
            store.features.save(
                RoomFeature(
                    game.channel.id,
                    room_of(2 * number if size == limits.NOTE else 2000 + number),
                    feature,
                )
            )
        assert 0.9 < store.outline.size(game.channel.id) / limits.DUNGEON_BYTES <= 1


def room_of(side):
    """The first room is full, and no other is mentioned twice."""
    return text("Room", side if side >= limits.IN_A_ROOM or side % 2 else 0)


def party(game, sheet, size=PARTY, spares=limits.CHARACTERS):
    """Alice is one of it. She and the GM have `spares` characters each."""
    with writing(game) as store:
        for user in (game.alice.id, game.gm.id):
            for number in range(spares):
                store.characters.save(game.guild.id, user, text("Spare", number), sheet)
        for number, user in enumerate([game.alice.id, *range(STRANGERS, STRANGERS + size - 1)]):
            name = text("Hero" if number else "Spare", number)
            hero = store.characters.save(game.guild.id, user, name, sheet)
            actor = Actor(game.channel.id, user, key(name), name, True, fatigue=Fatigue(14, 3))
            store.actors.save(actor.playing(hero))
            store.players.save(
                game.channel.id, Player(user, text("User", number, 32), None, hero.id)
            )


def unsaved_names(game, numbers=range(UNSAVED_NAMES)):
    """Alice's, as format 1 allowed."""
    with writing(game) as store:
        for name in (text("Extra", number) for number in numbers):
            store.actors.save(Actor(game.channel.id, game.alice.id, key(name), name, True))


def crowd(game, count=CROWD):
    """Nothing limits how many people may roll in one channel."""
    with writing(game) as store:
        for number in range(count):
            user, name = STRANGERS + PARTY + number, text("Guest", number, 32)
            store.players.save(game.channel.id, Player(user, name))
            store.actors.save(Actor(game.channel.id, user, THEMSELF, name, True))


def threads(game, count=THREADS):
    with writing(game) as store:
        for number in range(count):
            store.tables.save(TableState(STRANGERS + number, game.channel.id))


def tries(game, doors=12):
    """Everyone has tried the latest doors in every way."""
    with writing(game) as store:
        actors = connection_of(game).execute("SELECT id FROM actors").fetchall()
        for door in store.doors.last_met(game.channel.id, doors):
            for (actor_id,) in actors:
                for way in WayKey:
                    store.doors.set_tries(door.id, actor_id, way, Tries(3, 2, 1, 1))


def copy_rows(game, table, where, times):
    """Copies are newer than all that was there."""
    with connection_of(game) as connection:
        query = "SELECT group_concat(name) FROM pragma_table_info(?) WHERE NOT pk"
        (columns,) = connection.execute(query, (table,)).fetchone()
        connection.execute(
            f"""WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT ?)
            INSERT INTO {table} ({columns}) SELECT {columns} FROM {table}, copies WHERE {where}""",
            (times,),
        )
