"""What becomes of a successful search: told, passed as a note, or not here."""

from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.records import Entry, SearchRecord, Sight
from bot.model.views import Telling, Told
from bot.table.secrets.screen import behind, publish
from bot.table.table import STALE, Table


class WordsNeeded(Refusal):
    """Nothing was prepared with `/gm secret`, so a form must ask what was found."""


def tell(table: Table, ref: int, words: Telling | None = None) -> Rolled:
    table, entry, record = _find(table, ref)
    if record.report.telling.told:
        raise Refusal("The table has already been told.")
    telling = _amend(table, entry, record, _worded(record, words), told=True, dismissed=False)
    if table.state.feature and table.state.feature.what == telling.what:
        table.state.feature = None
    return _announce(table, entry, record, telling.what, how_it_works=False)


def pass_note(table: Table, ref: int, words: Telling | None = None) -> Rolled:
    table, entry, record = _find(table, ref)
    if record.report.telling.finder_knows:
        raise Refusal("The finder already knows.")
    _amend(table, entry, record, _worded(record, words), noted=True, dismissed=False)
    return Rolled(table.id, private=behind(entry), note_waits=entry.sight is Sight.UNSEEN)


def dismiss(table: Table, ref: int) -> Rolled:
    table, entry, record = _find(table, ref)
    if record.report.telling.finder_knows:
        raise Refusal("Too late: the finder already knows.")
    _amend(table, entry, record, record.report.telling, dismissed=True)
    return Rolled(table.id, private=behind(entry))


def tell_how_it_works(table: Table, ref: int) -> Rolled:
    """To whoever was told of the find: the table, or the finder alone."""
    table, entry, record = _find(table, ref)
    telling, feature = record.report.telling, table.state.feature
    if telling.works_told:
        raise Refusal("How it works has already been told.")
    if feature and feature.what == telling.what and feature.works:
        telling = structs.replace(telling, works=feature.works)
    if not telling.works or not telling.finder_knows:
        raise Refusal(STALE)
    _amend(table, entry, record, telling, works_told=True)
    if telling.told:
        return _announce(table, entry, record, telling.works, how_it_works=True)
    return Rolled(table.id, private=behind(entry))


def my_result(table: Table, ref: int) -> Telling | None:
    """The note for this user, if one was passed. Anything else looks like no note at all."""
    entry = table.entry(ref)
    if not isinstance(entry.record, SearchRecord):
        raise Refusal(STALE)
    record, me = entry.record, table.visit.user_id
    if entry.sight is not Sight.UNSEEN and me not in record.users:
        raise Refusal("That is someone else's search. Make your own with `/search`.")
    telling = record.report.telling
    searches = zip(record.users, record.report.searches, strict=True)
    found = any(user == me and each.roll.success for user, each in searches)
    if not (found and telling.finder_knows):
        return None
    return Telling(telling.what, telling.works if telling.works_told else None)


def _find(table: Table, ref: int) -> tuple[Table, Entry, SearchRecord]:
    table, entry = table.entry_for_gm(ref)
    if not isinstance(entry.record, SearchRecord) or not entry.record.report.finders:
        raise Refusal(STALE)
    return table, entry, entry.record


def _worded(record: SearchRecord, words: Telling | None) -> Telling:
    telling = record.report.telling
    if telling.what:
        return telling
    if words is None or not words.what:
        raise WordsNeeded("Say what was found.")
    return structs.replace(telling, what=words.what, works=words.works or telling.works)


def _amend(
    table: Table, entry: Entry, record: SearchRecord, telling: Telling, **changes: bool
) -> Telling:
    telling = structs.replace(telling, **changes)
    entry.record = structs.replace(record, report=structs.replace(record.report, telling=telling))
    table.store.ledger.save(entry)
    return telling


def _announce(
    table: Table, entry: Entry, record: SearchRecord, text: str | None, *, how_it_works: bool
) -> Rolled:
    told = table.write(Told(record.report.finders, text or "", how_it_works))
    return replace(publish(table, told), private=behind(entry))
