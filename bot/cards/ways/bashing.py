"""Cards of blows at a door."""

from typing import assert_never

from bot.cards import words
from bot.cards.card import Action, Button, Drawing, Field, verdict_colour
from bot.cards.forms import Form, TextBox
from bot.cards.ways.way import WayCards, attempt_field, attempt_summary
from bot.cards.words import Summary
from bot.model.settings import System
from bot.model.ways import Bashed, BashView, HiddenBash, Mark, OwnBash, Verdict
from bot.text import escape, plural

_RESULTS = {Mark.NONE: "shows no mark", Mark.DAMAGED: "is damaged", Mark.OPENS: "opens"}
_OUTCOMES = {
    Mark.NONE: words.outcome("nothing gets through", success=False),
    Mark.DAMAGED: "💥 **It takes damage.**",
    Mark.OPENS: words.outcome("it breaks", success=True),
}
_DICE_SHOWN = 12
_WEAPON = [
    TextBox("damage", "Damage with its type, or one of your attacks", "2d+1 cut", required=True),
    TextBox("blows", "How many blows, at most?", "1", hint="You stop when it opens."),
    TextBox("st", "ST", "12", hint="Only for damage such as sw+2 cut, and if it is not saved."),
]


class BashCards(WayCards[BashView]):
    noun = "bashing"
    label = "Bash it"
    action = Action.BASH

    def draw(self, verdict: Verdict, view: BashView) -> Drawing:
        match view:
            case HiddenBash():
                mark = view.mark
                lines = [_OUTCOMES[mark], "Hidden blows: the GM has the dice."]
                fields = []
            case OwnBash():
                mark = view.seen.mark
                lines = [_OUTCOMES[mark], _working(view), *_blows(view)]
                fields = [_damage_field(view)]
            case Bashed():
                mark = view.own.seen.mark
                lines, fields = _in_full(verdict, view)
            case _:
                assert_never(view)
        fields.append(attempt_field(verdict))
        title = words.attempt_title(verdict.who, verdict.door, _RESULTS[mark])
        return Drawing(title, lines, fields, verdict_colour(verdict.opened))

    def summary(self, verdict: Verdict, view: BashView) -> Summary:
        own = view.own if isinstance(view, Bashed) else view
        if isinstance(own, HiddenBash):
            return attempt_summary(verdict, "bashes", own.mark)
        result = str(own.seen.mark)
        if isinstance(view, Bashed) and view.after.hp:
            result += f", {view.after.hp} HP left"
        return attempt_summary(verdict, "bashes", result)._replace(roll=str(sum(own.totals)))

    def buttons(self, _verdict: Verdict, _view: BashView, ref: int) -> list[Button]:
        return [self.retry_button("bash", ref), Button("Change weapon…", Action.WEAPON, ref)]

    def form(self, ref: int, _system: System) -> Form:
        return Form(self.label, Action.BASH_FORM, ref, _WEAPON)


def weapon_form(ref: int) -> Form:
    return Form("Change weapon", Action.WEAPON_FORM, ref, _WEAPON)


def _in_full(verdict: Verdict, view: Bashed) -> tuple[list[str], list[Field]]:
    """The lines and fields for a viewer who may know the door's DR and HP."""
    if injury := sum(view.injuries):
        outcome = f"{'✅' if verdict.opened else '💥'} **{injury:,} injury.**"
    else:
        outcome = _OUTCOMES[view.own.seen.mark]
    lines = [outcome, f"{_working(view.own)} · {_dr(view)}"]
    for blow, done in zip(_blows(view.own), view.injuries, strict=True):
        lines.append(f"{blow} → {done or 'no'} injury")
    fields = [_damage_field(view.own)]
    if view.after.hp is None:
        lines.append("No `hp` is given for this door, so the GM decides when it breaks.")
    else:
        was = "" if view.before.hp == view.after.hp else f" (was {view.before.hp})"
        fields.append(Field("Door HP", f"{view.after.hp}{was}"))
    return lines, fields


def _dr(view: Bashed) -> str:
    before = view.before
    text = f"ablative DR {before.dr}" if before.ablative else f"DR {before.dr}"
    if before.dr == 0 and before.dr_against(view.own.swing.damage) == 1:
        text += ", which counts as 1 against this divisor"
    if view.after.dr != before.dr:
        text += f", now {view.after.dr}"
    return text


def _working(own: OwnBash) -> str:
    swing = own.swing
    weapon = escape(f"{swing.attack} {swing.damage}".strip(), 300)
    if swing.note:
        weapon += f" ({escape(swing.note, 300)})"
    return words.working(weapon, {"Forced Entry": own.bonus, "modifier": swing.modifier})


def _blows(own: OwnBash) -> list[str]:
    lines = []
    for number, (faces, total) in enumerate(zip(own.faces, own.totals, strict=True), 1):
        blow = f"Blow {number}" if len(own.totals) > 1 else "The blow"
        dice = f" (rolled {', '.join(map(str, faces))})" if 0 < len(faces) <= _DICE_SHOWN else ""
        lines.append(f"{blow}: **{total}**{dice}")
    return lines


def _damage_field(own: OwnBash) -> Field:
    blows = f" ({plural(len(own.totals), 'blow')})" if len(own.totals) > 1 else ""
    return Field("Damage", f"{sum(own.totals)}{blows}")
