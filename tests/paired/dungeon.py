"""Doors and rooms that look alike from the corridor, and are different in each world."""

GRADES = ["light", "average", "heavy", "x-heavy", "vault"]
ROOMS = {"Hall": ["Gate", "Postern"], "Vault": ["Crypt", "Wicket"], "Cellar": ["Well"]}
SECRET_DOORS = ["Gate", "Crypt", "Well"]
KNOWN_DOORS = ["Postern", "Wicket"]
DOORS = SECRET_DOORS + KNOWN_DOORS
UNSHOWN = ["Gateway", "Cryptic Hatch", "Oubliette"]
MONSTERS = ["Ogre", "Troll", "Alicia"]
FEATURES = ["Pit", "Chute", "Niche", "Rubies", "Grate"]
KNOWN = "lock:light metal:none bar:none modifier:-1 pick:-1 dr:20 hp:30 ablative:no target:100"
PLAIN = "kind:plain lock:none metal:none bar:none modifier:none target:none"


def strength(secret, *, pickable=False):
    """No weak blow marks it, and no failing die opens it."""
    lock, metal, bar = (secret.choice([*GRADES, "none", "none", "none"]) for _ in range(3))
    pick = secret.choice(["none", "no", "-9", "-2", "+1"])
    if pickable:
        lock, bar, pick = secret.choice(GRADES), "none", secret.choice(["none", "-3", "+1"])
    return (
        f"lock:{lock} metal:{metal} bar:{bar} pick:{pick} modifier:{secret.randint(-6, 0)} "
        f"dr:{secret.randint(500, 900)} hp:{secret.randint(1, 900)} "
        f"ablative:{secret.choice(['yes', 'no'])} target:{secret.randint(80, 100)}"
    )


def trimmings(secret):
    """What stays secret even at a door of known strength."""
    trap, sound = (secret.choice(["none", f"{what} {secret.random()}"]) for what in ("Dart", "Hum"))
    return f"trap:{trap} spot:{secret.randint(-3, 0)} sound:{sound} note:{secret.random()}"


def door(secret, name):
    known = name in KNOWN_DOORS
    made_of = f"{KNOWN} hide_strength:no" if known else f"{strength(secret)} hide_strength:yes"
    return f"name:{name} {made_of} {trimmings(secret)}"


def unshown_door(secret, name):
    """Concealed in one of the party's rooms, or plain to see in one that they never enter."""
    place = secret.choice(
        [f"room:{secret.choice([*ROOMS])} concealed:{secret.randint(-3, 0)}", "room:Attic"]
    )
    return f"{door(secret, name)} {place} works:Lever {secret.random()}"


def feature(secret, name, room=None):
    """No failing die finds it."""
    numbers = f"bonus:{secret.randint(-3, 0)} modifier:{secret.randint(-3, 0)}"
    where = f"room:{room}" if room else ""
    return f"feature:{name} {where} {numbers} works:Lever {secret.random()}"


async def prepare(world):
    """Secrets come in among the party's doors, whose rows so have other ids in each world."""
    secret = world.secret
    lines = [
        f"/door add {door(secret, name)} room:{room}, Cellar"
        for room, names in ROOMS.items()
        for name in names
    ]
    secrets = [
        f"/door add {unshown_door(secret, name)}"
        for name in secret.sample(UNSHOWN, secret.randint(0, 3))
    ]
    for room in ROOMS:
        hidden = secret.sample(FEATURES, secret.choice([0, 1, 5]))
        secrets += [f"/gm secret {feature(secret, name, room)}" for name in hidden]
    for line in secrets:
        lines.insert(secret.randint(0, len(lines)), line)
    noise = world.table.choice(["yes", "yes", "no"])
    settings = f"system:{world.system} method:{world.method} tell:{world.tell} noise:{noise}"
    for line in (f"/gm settings {settings}", *lines):
        answer = await world.behind(line)
        assert answer.title, answer
