"""Any entry's card: the table's, and the GM's."""

from dataclasses import replace

from discord import ButtonStyle

from bot.cards import feats, forcing, rolls, searches, words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, Field, PrivateCard, PublicCard, sentence
from bot.model import views
from bot.model.answers import GmEntry, PublicEntry
from bot.model.rolls import EverydayView
from bot.text import escape
from rules.gurps import Outcome

_ANOTHER_DOOR = "A different door? /undo, then send the line again with new."


def public(seen: PublicEntry, *, continued: bool = False) -> PublicCard:
    """`continued` says that a typed door may have been taken for the last one."""
    drawing = draw(seen.view)
    if seen.revealed:
        return PublicCard(drawing=replace(drawing, heading="Revealed by the GM"))
    buttons = _play_buttons(seen.view, seen.ref)
    if isinstance(seen.view, views.HiddenSearch | views.OpenSearch):
        buttons.append(searches.result_button(seen.ref))
    if seen.gm_view:
        buttons.append(Button("GM view", Action.GM_VIEW, seen.ref))
    return PublicCard(drawing=_hinted(drawing, seen.view, continued), buttons=buttons)


def private(card: GmEntry, *, continued: bool = False, delivered: bool = False) -> PrivateCard:
    drawing = _hinted(draw(card.view), card.view, continued)
    fields = list(drawing.fields)
    if card.monsters:
        fields.append(Field("Monster check", words.monsters(card.monsters), inline=False))
    if card.note:
        fields.append(words.passage("Your note", card.note))
    buttons = _play_buttons(card.view, card.ref) if card.unseen else []
    if isinstance(card.view, views.SearchReport):
        buttons += searches.find_buttons(card.view, card.ref)
    if card.hides_roll:
        buttons.append(Button("Reveal", Action.REVEAL, card.ref))
    if card.hides_door:
        buttons.append(
            Button(
                "Reveal with the door's strength", Action.REVEAL_DOOR, card.ref, ButtonStyle.danger
            )
        )
    heading = "Behind the screen" + " (undone)" * card.void
    return PrivateCard(
        content=f"From <#{card.table_id}>:" if delivered else None,
        drawing=replace(drawing, fields=fields, heading=heading),
        buttons=[] if card.void else buttons,
    )


def draw(view: views.View) -> Drawing:
    if isinstance(view, EverydayView):
        return rolls.draw(view)
    match view:
        case views.OpenForce():
            return forcing.in_full(view)
        case views.SecretDoorForce():
            return forcing.at_secret_door(view)
        case views.ForceVerdict():
            return forcing.hidden(view)
        case views.OpenFeat():
            return feats.in_full(view)
        case views.SecretDoorFeat():
            return feats.at_secret_door(view)
        case views.FeatVerdict():
            return feats.hidden(view)
        case views.HiddenSearch():
            return searches.hidden(view)
        case views.OpenSearch():
            return searches.unjudged(view)
        case views.JudgedSearch():
            return searches.judged(view)
        case views.PartySearch():
            return searches.party(view)
        case views.SearchReport():
            return searches.report(view)
        case views.Told():
            return searches.told(view)
        case views.Monsters(check=check):
            return Drawing("Monster check", [words.monsters(check)], colour=Colour.SCREEN)
        case views.FatigueChange():
            return fatigue_changes([view])
        case views.DoorShown():
            line = sentence(view.description or "How strong it is, only the GM knows")
            return Drawing(f"In the way: {words.name(view.door)}", [f"{line}."])
        case views.DoorLeft():
            return Drawing(
                f"{words.name(view.who)} leaves {words.name(view.door)}", ["The party moves on."]
            )


def fatigue_changes(changes: list[views.FatigueChange]) -> Drawing:
    minutes = changes[0].minutes
    lines = [
        f"**{escape(each.who)}** {words.fp_change(each.before, each.after)}: "
        f"{words.standing(each.after)}"
        for each in changes
    ]
    return Drawing(f"{minutes:,} minutes' rest" if minutes else "Fatigue", lines)


def _verdict(view: views.View) -> views.ForceVerdict | views.FeatVerdict | None:
    match view:
        case views.ForceVerdict() | views.FeatVerdict():
            return view
        case (
            views.OpenForce() | views.SecretDoorForce() | views.OpenFeat() | views.SecretDoorFeat()
        ):
            return view.verdict
    return None


def _hinted(drawing: Drawing, view: views.View, continued: bool) -> Drawing:
    verdict = _verdict(view)
    if not (continued and verdict and verdict.attempts > 1):
        return drawing
    cannot = isinstance(verdict, views.ForceVerdict) and verdict.outcome is Outcome.CANNOT
    hint = "A different door? Send the line again with new." if cannot else _ANOTHER_DOOR
    return replace(drawing, footer=f"{drawing.footer}\n{hint}".strip())


def _play_buttons(view: views.View, ref: int) -> list[Button]:
    others = [Button("My turn", Action.TURN, ref), Button("Leave it", Action.LEAVE, ref)]
    match _verdict(view) or view:
        case views.ForceVerdict() as verdict if not verdict.outcome.opened:
            own = [Button(forcing.retry_label(verdict), Action.RETRY, ref, ButtonStyle.primary)]
            if verdict.outcome is Outcome.CANNOT:
                own = []
            if not verdict.fatigue.tireless:
                own.append(Button("Extra Effort…", Action.EFFORT, ref))
            return own + others
        case views.FeatVerdict(opened=False):
            return [Button("Try again", Action.RETRY, ref, ButtonStyle.primary), *others]
        case views.DoorShown():
            return [Button("Force it", Action.TURN, ref, ButtonStyle.primary)]
    return rolls.buttons(view, ref) if isinstance(view, EverydayView) else []
