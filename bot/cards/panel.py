"""The GM's panel: the party's room, who knows what, hidden rolls, finds and the ways out."""

from collections.abc import Iterator, Sequence

from discord import ButtonStyle

from bot.cards import alerts, dungeon, finds, history, prepared, words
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
from bot.model.results import Exit, Panel, PanelFind
from bot.model.searches import FindState, Source
from bot.text import escape, length, listed, plural

_FINDS = 3
_MENUS_OF_A_KIND = 2
_CHARACTERS = 5700
_NO_TITLE = "\u200b"
_AT_A_DOOR = {Source.TRAP: "The trap on", Source.SOUND: "The sound at"}
_BETWEEN = "The party is in no room. Choose the door or the room that it comes to."
_NOT_LIVE = "Press **Refresh** for news. A GM who is seated by name gets it unasked."
_NOWHERE = (
    "When the party meets a door, pick it from **New door**, or type `/door show heavy lock`. "
    "Only you will know how strong it is.\nHidden rolls show here as they are made."
)


def panel(view: Panel, until: int | None) -> PrivateCard:
    """A GM's panel, which says that it is live `until` that Unix time, if it is live."""
    # The finds have first call on the rows, and leave one for a menu.
    undecided = [find for find in view.finds if _buttons(find)]
    shown = sorted(undecided[:_FINDS], key=lambda find: find.number)
    rows = [_buttons(find) for find in shown]
    notes = []
    if any(find.status.state is FindState.WAITING for find in shown):
        notes.append("After **Not here**, another search can still find it.")

    exits = [_exit_button(way_out, view.moves) for way_out in view.exits]
    rooms = [Button(name, Action.ENTER, handle) for name, handle in view.rooms.items()]
    exits_fit_a_row = len(exits) < ACROSS and not rooms
    refresh = Button("Refresh", Action.PANEL, 0)
    rows.append([*exits, refresh] if exits_fit_a_row else [refresh])
    free_rows = DOWN - len(rows)
    menus = []
    if not exits_fit_a_row:
        menus = _place_menus(exits, rooms, most=max(free_rows - 1, 1))
        if sum(len(menu.choices) for menu in menus) < len(exits) + len(rooms):
            notes.append("`/door show` and `/gm room` reach those that are not in a menu.")
    if len(menus) < free_rows:
        menus.append(prepared.new_door_menu(view.system))

    notes.append(f"Live until <t:{until}:t>. A press renews it." if until else _NOT_LIVE)
    small_print = "\n".join(f"-# {note}" for note in notes)
    fields = [*_fields(view, shown), Field(_NO_TITLE, small_print, inline=False)]
    return PrivateCard(drawing=_drawing(view, fields), buttons=in_rows(*rows), menus=menus)


def report(view: Panel) -> PrivateCard:
    """The party's room alone, for a GM who is away from the table."""
    return PrivateCard(drawing=_drawing(view, fields=[]))


def _buttons(find: PanelFind) -> list[Button]:
    return finds.buttons(find.status, find.ref, find.which, find.number)


def _drawing(view: Panel, fields: list[Field]) -> Drawing:
    """Draw the party's room in the space that `fields` leave."""
    space = _CHARACTERS - sum(length(field.name + field.value) for field in fields)
    lines = dungeon.room_lines(view.here, space)
    if name := view.here.room.name:
        title = words.name(name)
        if_empty = "Nothing is prepared here."
    else:
        title = "Your panel"
        if_empty = _BETWEEN if view.rooms else _NOWHERE
    lines = lines or [if_empty]
    return Drawing(title, lines, fields, Colour.SCREEN, heading=words.BEHIND_THE_SCREEN)


def _fields(view: Panel, shown: Sequence[PanelFind]) -> Iterator[Field]:
    """Yield the fields, with what needs a decision last, nearest to its buttons."""
    if known := list(_who_knows(view.finds)):
        yield Field("Who knows", fit(known, 700), inline=False)
    if view.rolls:
        rolls = (history.log_line(roll, brief=True) for roll in view.rolls)
        yield Field("Hidden rolls", fit(rolls), inline=False)
    if view.alerts:
        yield alerts.latest_field(view.alerts)
    left_out = view.finds[_FINDS:]
    more = len([find for find in left_out if find.status.state is FindState.WAITING])
    for find in shown:
        lines = list(_find_lines(find))
        if more and find is shown[-1]:
            lines.append(f"-# {plural(more, 'more find')} will follow.")
        title = f"{find.number}. {finds.title(find.source, find.status)}"
        yield Field(title, "\n".join(lines), inline=False)


def _find_lines(find: PanelFind) -> Iterator[str]:
    """Yield what was found, by whom and where, and what hangs on the GM's decision."""
    status = find.status
    where = f" at {escape(find.door, 80)}" if find.door else ""
    yield f"**{escape(status.what or '', 250)}**"
    yield f"-# By {escape(listed(find.finders), 100)}{where}"
    if find.stops:
        yield "-# While this waits, it stops anyone who tries to get past, and the table is told."
    if status.works:
        yield finds.how_it_works(status, 200)


def _who_knows(found: Sequence[PanelFind]) -> Iterator[str]:
    """Yield a line for each find that someone has been told of."""
    for find in found:
        what = f"{_AT_A_DOOR[find.source]} {find.door}" if find.door else find.status.what or ""
        if find.status.state is FindState.TOLD:
            yield f"{escape(what, 70)}: the table"
        elif find.noted:
            yield f"{escape(what, 70)}: {escape(listed(find.noted), 100)}"


def _exit_button(way_out: Exit, moves: int) -> Button:
    """The button that takes the party through an open door, or up to a shut one."""
    if way_out.beyond is None:
        return Button(way_out.name, Action.EXIT, way_out.handle, which=moves)
    label = f"{way_out.name} → {way_out.beyond}"
    return Button(label, Action.EXIT, way_out.handle, ButtonStyle.success, which=moves)


def _place_menus(exits: list[Button], rooms: list[Button], *, most: int) -> list[ButtonMenu]:
    """Up to `most` menus of doors and rooms, with one of each if there is space."""
    room_menus = in_menus("Rooms", rooms, _MENUS_OF_A_KIND)
    space_for_doors = max(most - len(room_menus), 1)
    door_menus = in_menus("Doors", exits, min(space_for_doors, _MENUS_OF_A_KIND))
    return [*door_menus, *room_menus][:most]
