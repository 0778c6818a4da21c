"""What the GM and the players do in a walk. `MOVES` has each move's weight."""

from bot.cards.card import Action, read_id

_HOLDS = [
    "stuck:yes",
    "lock:light",
    "lock:light bar:light",
    "lock:heavy",
    "kind:plain",
    "kind:opening",
]
_PROSE = ["trap", "sound", "works", "note"]


async def set_up(walk):
    """Prepare three rooms, each with secrets, and put a party of two in the first."""
    await walk.type(walk.gm, f"/gm settings system:{walk.system} tell:{walk.tell}")
    rooms = [walk.word("room") for _ in range(3)]
    for concealed in ("yes", "no"):
        for number, room in enumerate(rooms):
            await _add_door(walk, f"{room}, {rooms[number - 1]}", concealed)
    for room in rooms:
        await walk.type(
            walk.gm, f"/gm room name:{room} text:{walk.word('text')} note:{walk.word('note')}"
        )
        await walk.type(walk.gm, f"/gm secret room:{room} {_secret(walk)}")
    stats = "st:13 dx:12 iq:13" if walk.system == "gurps" else "strength:+2 wisdom:+3"
    for player, name in zip(walk.players, ("Wren", "Brock"), strict=True):
        await walk.type(player, f"/character set name:{name} {stats}")
    await walk.type(walk.gm, f"/gm room name:{rooms[0]}")


def _room(walk):
    return walk.random.choice([word for word, kind in walk.words.items() if kind == "room"])


def _secret(walk):
    return f"feature:{walk.word('secret')} works:{walk.word('works')}"


async def _doors(walk):
    return await walk.read(lambda store, table: store.doors.prepared(table))


async def _door(walk):
    doors = await _doors(walk)
    return walk.random.choice(doors).name if doors else "Gate"


async def _add_door(walk, room, concealed):
    prose = " ".join(f"{kind}:{walk.word(kind)}" for kind in _PROSE)
    options = f"{walk.random.choice(_HOLDS)} room:{room} concealed:{concealed} {prose}"
    if "," in room:
        inside = f"inside:{room.partition(',')[0]}"
        options += " " + walk.random.choice(["", f"back:{walk.word('door')}", inside])
    await walk.type(walk.gm, f"/door add name:{walk.word('door')} {options}")


async def _rename(walk, name, also=""):
    await walk.type(walk.gm, f"/door edit name:{name} rename:{walk.word('door')} {also}")


def _attempt(walk):
    ways = ["/force", "/pick skill:12", "/bash damage:2d cr", "/listen skill:12", "/open"]
    return walk.random.choice(ways if walk.system == "gurps" else ["/feat", "/listen", "/open"])


async def prepare(walk):
    pick = walk.random.choice
    if pick([True, False]):
        await _add_door(walk, pick([_room(walk), "none"]), pick(["yes", "no"]))
    else:
        await walk.type(walk.gm, f"/gm secret {pick(['', f'room:{_room(walk)}'])} {_secret(walk)}")


async def edit_a_door(walk):
    kind = walk.random.choice(_PROSE)
    changes = [
        f"room:{_room(walk)}",
        f"{kind}:{walk.word(kind)}",
        "concealed:yes",
        "hide_strength:no",
        "",
    ]
    await _rename(walk, await _door(walk), walk.random.choice(changes))


async def conceal_again(walk):
    """The door gets a new name too, or naming it could not be told from quoting the log."""
    name = await _door(walk)
    await walk.type(walk.gm, f"/door edit name:{name} concealed:yes")
    await walk.type(walk.gm, f"/door reset name:{name}")
    await _rename(walk, name)


async def remove_something(walk):
    secrets = await walk.read(lambda store, table: store.features.at(table))
    lines = [f"/gm secret room:{it.room} feature:{it.feature.what} remove:yes" for it in secrets]
    await walk.type(walk.gm, walk.random.choice([*lines, f"/door remove name:{await _door(walk)}"]))


async def import_a_key(walk):
    """It adds a door, and moves and rewords one that is there."""
    rows = [
        f"{name},{_room(walk)},yes,{walk.random.choice(['yes', ''])},{walk.word('trap')}"
        for name in (walk.word("door"), await _door(walk))
    ]
    key = "\n".join(["name,room,stuck,concealed,trap", *rows])
    asked = await walk.upload(walk.gm, "door import", "key.csv", key)
    if "Update" in asked.buttons:
        await walk.press(walk.gm, asked.cards[0], "Update")


async def move_the_party(walk):
    await walk.type(walk.gm, f"/gm room name:{_room(walk)}")


async def handle_a_door(walk):
    name = await _door(walk)
    lines = [
        f"/door show name:{name}",
        f"/door open name:{name}",
        f"/door open name:{name} announce:no",
        f"/door shut name:{name} bar:heavy",
        f"{_attempt(walk)} door:{name} character:Ghoul {'st:14' * (walk.system == 'gurps')}",
        f"{_attempt(walk)} door:{name} character:Wren hidden:yes",
        "/door open",
        "/door shut",
        f"/gm party roll:{walk.random.choice(['search', 'listen', 'traps'])}",
        "/gm panel",
    ]
    await walk.type(walk.gm, walk.random.choice(lines))


async def improvise(walk):
    line = f"/door show {walk.random.choice(_HOLDS)} note:{walk.word('note')}"
    await walk.type(walk.gm, walk.random.choice([line, line, "/door show", "/door show Door 1"]))


async def try_a_door(walk):
    """A player may guess at the name of any door, one letter short."""
    door = walk.random.choice(["", "", f"door:{(await _door(walk))[:-1]}"])
    await walk.type(walk.random.choice(walk.players), f"{_attempt(walk)} {door}")


async def search(walk):
    """Someone looks at the result, so that its buttons join those that may be pressed."""
    player = walk.random.choice(walk.players)
    answer = await walk.type(player, "/search modifier:+40")
    for who, action in (walk.gm, Action.GM_VIEW), (player, Action.MY_RESULT):
        for card in answer.public:
            for label, custom_id in card.buttons.items():
                if read_id(custom_id)[0] == action:
                    await walk.press(who, card, label)


async def look_around(walk):
    lines = ["/status", "/log", "/odds", f"/odds door:{(await _door(walk))[:-1]}"]
    player = walk.random.choice(walk.players)
    await walk.type(player, walk.random.choice(lines))
    await walk.suggest(player, "force", "door")


async def edit_a_character(walk):
    stat = walk.random.choice(["st", "iq", "per"] if walk.system == "gurps" else ["wisdom"])
    line = f"/character set {stat}:{walk.random.randint(9, 16)}"
    await walk.type(walk.random.choice(walk.players), line)


async def undo(walk):
    who = walk.random.choice([walk.gm, *walk.players])
    await walk.type(who, walk.random.choice(["/undo", "/undo", "/undo who:Wren"]))


async def press_anything(walk):
    await walk.press_anything(walk.random.choice([walk.gm, walk.gm, *walk.players]))
    if walk.forms and walk.random.random() < 0.7:
        await walk.submit()


MOVES = {
    prepare: 1,
    edit_a_door: 4,
    conceal_again: 2,
    remove_something: 1,
    import_a_key: 0.5,
    move_the_party: 2,
    handle_a_door: 5,
    improvise: 1.5,
    try_a_door: 5,
    search: 3,
    look_around: 3,
    edit_a_character: 1,
    undo: 3,
    press_anything: 18,
}
