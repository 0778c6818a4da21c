"""One secret roll for each of the players' characters."""

import re

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.orders import Against, Name
from bot.model.records import SearchRecord, Sight
from bot.model.rolls import PartyCheck
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.store.actors import Actor
from bot.table.people.traits import level_of
from bot.table.people.who import active_party, actors_named, is_party, who_names
from bot.table.rolls import check_against
from bot.table.secrets.screen import publish
from bot.table.secrets.searches import roll_searches, searching_stats
from bot.table.table import Table
from bot.text import did_you_mean, escape, key, listed, quote
from rules import RulesError
from rules.oldschool import Method

MOST = 40  # So that every result fits on the card.
_BETWEEN_NAMES = re.compile(r"\s*,\s*|(?<=>)\s+|\s+(?=<@)")


def party_roll(table: Table, against: Against, modifier: int, who: Name | None) -> Rolled:
    table.require_gm()
    if against.words:
        raise Refusal(
            f"{quote(against.words)} is not understood there. Name characters with `who`."
        )
    actors = _chosen(table, who) if who and not is_party(who) else active_party(table)
    if not actors:
        raise Refusal(
            "No player has a character at this table yet. They join with `/character set`."
        )
    if len(actors) > MOST:
        raise Refusal(f"The limit is {MOST} characters in one roll. Name some with `who`.")
    asked = key(against.name) if against.level is None else None
    record: SearchRecord | PartyCheck
    if asked in ("search", "wisdom"):
        method = Method.TEST if asked == "wisdom" else table.settings.method
        record = _search(table, actors, method, modifier + against.modifier)
    else:
        record = _check(table, actors, against, modifier)
    return publish(table, table.write(record, Sight.UNSEEN))


def roll_names(table: Table) -> list[str]:
    if table.settings.system is System.PERCENTILE:
        return ["search", "wisdom"]
    traits = [name for actor in active_party(table) for name in actor.sheet.traits]
    # Plain `search` is the old-school roll.
    traits = ["Search skill" if key(name) == "search" else name for name in traits]
    return list(dict.fromkeys(["Per", "Will", "search", "wisdom", *traits]))


def _chosen(table: Table, who: Name) -> list[Actor]:
    whole = any(key(name) == who.key for name in who_names(table))
    names = [who.text] if whole else filter(None, _BETWEEN_NAMES.split(who.text))
    actors = [actor for name in names for actor in actors_named(table, Name(name))]
    return list({(actor.user_id, actor.key): actor for actor in actors}.values())


def _search(table: Table, actors: list[Actor], method: Method, modifier: int) -> SearchRecord:
    needs = ["wisdom"] if method is Method.TEST else ["intelligence", "wisdom"]
    able, skipped = [], []
    for actor in actors:
        stats = searching_stats(actor, Sheet())
        if any(getattr(stats, stat) is not None for stat in needs):
            able.append((actor, stats))
        else:
            skipped.append(actor.name)
    if not able:
        raise _nobody(skipped, listed(map(quote, needs), "or"))
    return roll_searches(table, able, method, modifier, skipped=tuple(skipped))


def _check(table: Table, actors: list[Actor], against: Against, modifier: int) -> PartyCheck:
    checks, skipped = [], []
    for actor in actors:
        name = actor.name
        try:
            checks.append(check_against(table, name, level_of(actor, against), modifier))
        except Refusal:
            skipped.append(name)
        except RulesError:
            skipped.append(f"{name} (target under 3)")
    if not checks:
        hint = did_you_mean(against.name, set(roll_names(table)) - {against.name})
        raise _nobody(skipped, quote(against.typed), hint)
    names = {check.trait for check in checks}
    return PartyCheck(
        names.pop() if len(names) == 1 else against.name, tuple(checks), tuple(skipped)
    )


def _nobody(skipped: list[str], wanted: str, hint: str = "") -> Refusal:
    return Refusal(f"Nobody can roll {wanted}. Skipped: {escape(listed(skipped), 1000)}.{hint}")
