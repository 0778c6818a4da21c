"""The GM's panel."""

from collections.abc import Iterator, Sequence

from discord import ButtonStyle

from bot.cards import alerts, dungeon, history, prepared, searches, words
from bot.cards.card import (
    ACROSS,
    DOWN,
    Action,
    Button,
    ButtonMenu,
    Colour,
    Drawing,
    Field,
    PrivateCard,
    fit,
    in_menus,
    in_rows,
)
from bot.model.results import Exit, Knowledge, Panel, WaitingFind
from bot.model.searches import FindState, Source
from bot.text import escape, length, listed, plural

_FINDS = 3
_MENUS_OF_A_KIND = 2
_CHARACTERS = 5700
_THINGS = {Source.DOOR: "{}", Source.TRAP: "The trap on {}", Source.SOUND: "The sound at {}"}
_BETWEEN = "The party is in no room. Choose the door or the room that it comes to."
_NOT_LIVE = "Press **Refresh** for news. A GM who is seated by name gets it unasked."
_NOWHERE = (
    "When the party meets a door, pick it from **New door**, or type `/door show heavy lock`. "
    "Only you will know how strong it is.\nHidden rolls show here as they are made."
)


def panel(view: Panel, until: int | None) -> PrivateCard:
    """Return a GM's panel, which says that it is live `until` that Unix time, if it is live."""
    exits = [_exit(way_out, view.moves) for way_out in view.exits]
    rooms = [Button(name, Action.ENTER, handle) for name, handle in view.rooms.items()]
    few = len(exits) < ACROSS and not rooms
    # The finds have first call on the rows, and leave one for a menu.
    shown = sorted(view.finds[:_FINDS], key=lambda find: find.number)
    rows = [searches.choices(find.status, find.ref, find.which, find.number) for find in shown]
    rows.append([*(exits if few else ()), Button("Refresh", Action.PANEL, 0)])
    free_rows = DOWN - len(rows)
    menus = [] if few else _places(exits, rooms, most=max(free_rows - 1, 1))
    listed_places = sum(len(menu.choices) for menu in menus)
    left_out = not few and listed_places < len(exits) + len(rooms)
    if len(menus) < free_rows:
        menus.append(prepared.new_door_menu(view.system))
    waits = any(find.status.state is FindState.WAITING for find in shown)
    notes = [
        "After **Not here**, another search can still find it." if waits else "",
        "`/door show` and `/gm room` reach those that are not in a menu." if left_out else "",
        f"Live until <t:{until}:t>. A press renews it." if until else _NOT_LIVE,
    ]
    fields = [
        *_fields(view, shown),
        Field("\u200b", "\n".join(f"-# {n}" for n in notes if n), False),
    ]
    room = _CHARACTERS - sum(length(name + value) for name, value, _ in fields)
    return PrivateCard(drawing=_drawing(view, fields, room), buttons=in_rows(*rows), menus=menus)


def report(view: Panel) -> PrivateCard:
    """Return the party's room alone, for a GM who is away from the table."""
    return PrivateCard(drawing=_drawing(view, [], _CHARACTERS))


def _drawing(view: Panel, fields: list[Field], most: int) -> Drawing:
    """Return the panel's embed, with the room described in about `most` characters at most."""
    room = view.here.room
    lines = dungeon.room_lines(view.here, most) or [
        "Nothing is prepared here." if room.name else _BETWEEN if view.rooms else _NOWHERE
    ]
    title = words.name(room.name) if room.name else "Your panel"
    return Drawing(title, lines, fields, Colour.SCREEN, heading=words.BEHIND_THE_SCREEN)


def _fields(view: Panel, shown: Sequence[WaitingFind]) -> Iterator[Field]:
    """Yield the fields, with what needs a decision last, nearest to its buttons."""
    if view.knowledge:
        yield Field("Who knows", fit(_who_knows(view.knowledge), 700), inline=False)
    if view.rolls:
        rolls = (history.log_line(each, brief=True) for each in view.rolls)
        yield Field("Hidden rolls", fit(rolls), inline=False)
    if view.alerts:
        yield alerts.listed(view.alerts)
    left_out = view.finds[len(shown) :]
    more = sum(1 for find in left_out if find.status.state is FindState.WAITING)
    for find in shown:
        lines = list(_find_lines(find))
        if more and find is shown[-1]:
            lines.append(f"-# {plural(more, 'more find')} will follow.")
        title = f"{find.number}. {searches.find_state(find.source, find.status)}"
        yield Field(title, "\n".join(lines), inline=False)


def _find_lines(find: WaitingFind) -> Iterator[str]:
    """Yield what was found, by whom and where, and what hangs on the GM's decision."""
    status = find.status
    where = f" at {escape(find.door, 80)}" if find.door else ""
    yield f"**{escape(status.what or '', 250)}**"
    yield f"-# By {escape(listed(find.finders), 100)}{where}"
    if find.stops:
        yield "-# While this waits, it stops anyone who tries to get past, and the table is told."
    if status.works:
        yield f"> {searches.works_state(status)}: {escape(status.works, 200)}"


def _who_knows(knowledge: Sequence[Knowledge]) -> Iterator[str]:
    """Yield a line for each secret that someone has been told of, and one for all the rest."""
    known = [each for each in knowledge if each.told or each.noted]
    for each in known:
        who = "the table" if each.told else escape(listed(each.noted), 100)
        yield f"{_THINGS.get(each.source, '{}').format(escape(each.name, 60))}: {who}"
    if len(known) < len(knowledge):
        yield "The rest: nobody" if known else "Nobody, so far"


def _exit(way_out: Exit, moves: int) -> Button:
    """Return the button that takes the party through an open door, or up to a shut one."""
    if way_out.beyond is None:
        return Button(way_out.name, Action.EXIT, way_out.handle, which=moves)
    label = f"{way_out.name} → {way_out.beyond}"
    return Button(label, Action.EXIT, way_out.handle, ButtonStyle.success, moves)


def _places(exits: list[Button], rooms: list[Button], *, most: int) -> list[ButtonMenu]:
    """Return up to `most` menus of doors and rooms, with one of each if there is space."""
    room_menus = in_menus("Rooms", rooms, _MENUS_OF_A_KIND)
    space_for_doors = max(most - len(room_menus), 1)
    door_menus = in_menus("Doors", exits, min(space_for_doors, _MENUS_OF_A_KIND))
    return [*door_menus, *room_menus][:most]
