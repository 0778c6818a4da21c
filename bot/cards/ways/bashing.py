"""Cards of blows at a door."""

from typing import assert_never

from bot.cards import words
from bot.cards.card import Action, Button, Drawing, Field, verdict_colour
from bot.cards.forms import Form, TextBox
from bot.cards.ways.way import ASKED_ONCE, WayCards, attempt_count, attempt_summary
from bot.cards.words import Summary
from bot.model.settings import System
from bot.model.ways import Bashed, BashView, HiddenBash, Mark, OwnBash, Verdict, WayKey
from bot.text import escape, plural

_TITLES = {Mark.NONE: "shows no mark", Mark.DAMAGED: "is damaged", Mark.OPENS: "opens"}
_OUTCOMES = {
    Mark.NONE: words.outcome(False, "nothing gets through"),
    Mark.DAMAGED: "💥 **It takes damage.**",
    Mark.OPENS: words.outcome(True, "it breaks"),
}
_DICE_SHOWN = 12
_ST = TextBox("st", "ST", "12", hint="Only for damage such as sw+2 cut, and if it is not saved.")


class BashCards(WayCards[BashView]):
    """The cards of bashing."""

    key = WayKey.BASH
    noun = "bashing"
    label = "Bash it"
    action = Action.BASH

    def draw(self, verdict: Verdict, view: BashView) -> Drawing:
        """Draw the embed of a bash, with as much of its blows as `view` holds."""
        match view:
            case HiddenBash():
                lines = [_OUTCOMES[view.mark], "Hidden blows: the GM has the dice."]
                return _drawing(verdict, view, lines, [])
            case OwnBash():
                lines = [_OUTCOMES[view.seen.mark], _working(view), *_blows(view)]
                return _drawing(verdict, view.seen, lines, [_damage(view)])
            case Bashed():
                return _in_full(verdict, view)
        assert_never(view)

    def summary(self, verdict: Verdict, view: BashView) -> Summary:
        own = view.own if isinstance(view, Bashed) else view
        if isinstance(own, HiddenBash):
            return attempt_summary(verdict, "bashes", own.mark)
        result = str(own.seen.mark)
        if isinstance(view, Bashed) and view.after.hp:
            result += f", {view.after.hp} HP left"
        return attempt_summary(verdict, "bashes", result)._replace(roll=str(sum(own.totals)))

    def buttons(self, _: Verdict, __: BashView, ref: int) -> list[Button]:
        return [self.again("bash", ref), Button("Change weapon…", Action.WEAPON, ref)]

    def form(self, ref: int, _: System) -> Form:
        inputs = [
            TextBox("damage", "Damage, with its type", "2d+1 cut", hint=ASKED_ONCE, required=True),
            TextBox("blows", "How many blows, at most?", "1", hint="You stop when it opens."),
            _ST,
        ]
        return Form("Bash it", Action.BASH_FORM, ref, inputs)


def weapon_form(ref: int, *, ask_st: bool) -> Form:
    """The form for bashing again with another weapon."""
    inputs = [
        TextBox(
            "damage", "Damage with its type, or one of your attacks", "2d+1 cut", required=True
        ),
        TextBox("blows", "How many blows, at most?", hint="As many as before, if left empty."),
    ]
    return Form("Change weapon", Action.WEAPON_FORM, ref, [*inputs, _ST] if ask_st else inputs)


def _working(own: OwnBash) -> str:
    """The sum that gave each blow's damage."""
    swing = own.swing
    weapon = escape(f"{swing.attack} {swing.damage}".strip(), 300)
    if swing.note:
        weapon += f" ({escape(swing.note, 300)})"
    return words.working(weapon, {"Forced Entry": own.bonus, "modifier": swing.modifier})


def _blows(own: OwnBash) -> list[str]:
    """A line for each blow, with its damage and dice."""
    lines = []
    for number, (faces, total) in enumerate(zip(own.faces, own.totals, strict=True), 1):
        dice = f" (rolled {', '.join(map(str, faces))})" if 0 < len(faces) <= _DICE_SHOWN else ""
        lines.append(f"{f'Blow {number}' if own.totals[1:] else 'The blow'}: **{total}**{dice}")
    return lines


def _damage(own: OwnBash) -> Field:
    """The field with the total damage."""
    blows = f" ({plural(len(own.totals), 'blow')})" if own.totals[1:] else ""
    return Field("Damage", f"{sum(own.totals)}{blows}")


def _in_full(verdict: Verdict, view: Bashed) -> Drawing:
    """The embed for a viewer who may know the door's DR and HP."""
    own, before, after = view.own, view.before, view.after
    dr = f"{'ablative ' if before.ablative else ''}DR {before.dr}"
    if before.dr < before.dr_against(own.swing.damage) == 1:
        dr += ", which counts as 1 against this divisor"
    if after.dr != before.dr:
        dr += f", now {after.dr}"
    blows = zip(_blows(own), view.injuries, strict=True)
    outcome = _OUTCOMES[own.seen.mark]
    if injury := sum(view.injuries):
        outcome = f"{'✅' if verdict.opened else '💥'} **{injury:,} injury.**"
    lines = [
        outcome,
        f"{_working(own)} · {dr}",
        *(f"{blow} → {done or 'no'} injury" for blow, done in blows),
    ]
    fields = [_damage(own)]
    if after.hp is None:
        lines.append("No `hp` is given for this door, so the GM decides when it breaks.")
    else:
        was = "" if before.hp == after.hp else f" (was {before.hp})"
        fields.append(Field("Door HP", f"{after.hp}{was}"))
    return _drawing(verdict, own.seen, lines, fields)


def _drawing(verdict: Verdict, seen: HiddenBash, lines: list[str], fields: list[Field]) -> Drawing:
    """Add the title, colour and attempt count that every bashing card has."""
    title = words.verdict(verdict.who, verdict.door, _TITLES[seen.mark])
    fields.append(attempt_count(verdict))
    return Drawing(title, lines, fields, verdict_colour(verdict.opened))
