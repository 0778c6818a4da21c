"""Searches, and what comes of them."""

from dataclasses import replace

from discord import ButtonStyle

from bot.cards import feats, words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, Field, PrivateCard, PublicCard, verdict_colour
from bot.cards.forms import Blank, Form
from bot.model.settings import Feature
from bot.model.views import (
    HiddenSearch,
    JudgedSearch,
    OpenSearch,
    PartySearch,
    SearchReport,
    Telling,
    Told,
)
from bot.text import escape, listed, signed
from rules.oldschool import ChanceRoll, Method


def hidden(view: HiddenSearch) -> Drawing:
    return Drawing(
        f"{words.name(view.who)} searches",
        ["The Referee has the die, and will say if anything turns up."],
    )


def unjudged(view: OpenSearch) -> Drawing:
    roll = _own_roll(view)
    fields = [Field("Chance", feats.addend(roll.chance)), Field("Roll", feats.die(roll))]
    return Drawing(
        f"{words.name(view.who)} searches",
        [_working(view)],
        fields,
        footer="The verdict is the Referee's to tell.",
    )


def judged(view: JudgedSearch, bonus: int = 0) -> Drawing:
    success = view.roll.success
    title = f"{words.name(view.search.who)}'s search {'succeeds' if success else 'misses'}"
    line = words.working(_working(view.search), {"secret bonus": bonus})
    return Drawing(title, [line], feats.roll_fields(view.roll), verdict_colour(success))


def party(view: PartySearch) -> Drawing:
    lines = [f"{escape(each.who, 40)}: {feats.die(_own_roll(each))}" for each in view.searches]
    return Drawing("The party searches", lines, footer="The verdict is the Referee's to tell.")


def report(view: SearchReport) -> Drawing:
    drawing = _party_report(view) if view.party else judged(view.searches[0], view.bonus)
    telling, fields = view.telling, list(drawing.fields)
    if view.skipped:
        fields.append(words.skipped(view.skipped))
    if view.other_method:
        unused = f"Not used: they were set for the {view.other_method} method."
        fields.append(Field("Secret Target and bonus", unused, inline=False))
    if view.finders:
        fields.append(words.passage(_state(telling), telling.what or "Nothing is prepared here."))
        if telling.works:
            state = "told" if telling.works_told else "still secret"
            fields.append(words.passage(f"How it works ({state})", telling.works))
    return replace(drawing, fields=fields)


def _party_report(view: SearchReport) -> Drawing:
    chance = view.searches[0].roll.chance
    terms = {"modifier": view.searches[0].search.modifier, "secret bonus": view.bonus}
    against = f"d{chance.sides}" + ("" if chance.target is None else f" against {chance.target}")
    lines = [words.working(against, terms)]
    for each in view.searches:
        result = "**succeeds**" if each.roll.success else "misses"
        die = (
            feats.die(each.roll)
            if chance.target is not None
            else f"{each.roll.face}, needing {feats.target(each.roll.chance)}"
        )
        lines.append(f"{escape(each.search.who, 40)}: {die}, {result}")
    title = "Wisdom Test for the party" if chance.method is Method.TEST else "The party searches"
    found = bool(view.finders)
    footer = (
        "A note posts a My result button for everyone, naming nobody."
        if found and not view.telling.finder_knows
        else ""
    )
    return Drawing(title, lines, colour=verdict_colour(found), footer=footer)


def _state(telling: Telling) -> str:
    if telling.finder_knows:
        return "Told to the table" if telling.told else "Passed as a note"
    return "Not here: nothing was told" if telling.dismissed else "To find"


def find_buttons(view: SearchReport, ref: int) -> list[Button]:
    telling = view.telling
    if not view.finders:
        return []
    buttons = (
        [] if telling.told else [Button("Tell the table", Action.TELL, ref, ButtonStyle.primary)]
    )
    if not telling.finder_knows:
        buttons.append(Button("Pass a note", Action.NOTE, ref))
        if not telling.dismissed:
            buttons.append(Button("Not here", Action.NOT_HERE, ref))
    elif telling.works and not telling.works_told:
        buttons.append(
            Button("Tell how it works" + ("" if telling.told else " (by note)"), Action.WORKS, ref)
        )
    return buttons


def told(view: Told) -> Drawing:
    finders = escape(listed(view.finders), 200)
    title = f"{finders} {'finds' if len(view.finders) == 1 else 'find'} something"
    return Drawing(
        "How it works" if view.how_it_works else title, [escape(view.text)], colour=Colour.SUCCESS
    )


def result_button(ref: int) -> Button:
    return Button("My result", Action.MY_RESULT, ref)


def note_waits(ref: int) -> PublicCard:
    drawing = Drawing(
        "A note from the Referee", ["Everyone: press **My result** to see if it is for you."]
    )
    return PublicCard(drawing=drawing, buttons=[result_button(ref)])


def my_result(note: Telling | None) -> PrivateCard:
    if note is None:
        return PrivateCard("You have found nothing so far.")
    fields = [words.passage("How it works", note.works)] if note.works else []
    return PrivateCard(
        drawing=Drawing("You find something", [escape(note.what or "")], fields, Colour.SUCCESS)
    )


def find_form(action: Action, ref: int) -> Form:
    blanks = [
        Blank("feature", "What is found?", "A secret door behind the tapestry", required=True),
        Blank("works", "How it works (secret until you tell it)", "Turn the left sconce"),
    ]
    return Form(
        "Tell the table" if action is Action.TELL_FORM else "Pass a note", action, ref, blanks
    )


def secret(feature: Feature | None) -> PrivateCard:
    if feature is None:
        return PrivateCard("There is nothing to find here. `/gm secret feature:…` hides something.")
    fields = [Field("Method", feature.method), Field("Bonus", signed(feature.bonus))]
    fields.append(Field("Target", "as usual" if feature.target is None else str(feature.target)))
    if feature.works:
        fields.append(words.passage("How it works", feature.works))
    line = escape(feature.what or "No feature is named, only circumstances.")
    return PrivateCard(drawing=Drawing("To find here", [line], fields, Colour.SCREEN))


def _own_roll(view: OpenSearch) -> ChanceRoll:
    return ChanceRoll(view.searcher.chance(view.method, modifier=view.modifier), view.face)


def _working(view: OpenSearch) -> str:
    searcher, terms = view.searcher, view.searcher.terms(view.method)
    if view.method is Method.TEST:
        first = f"Wisdom Test on a d20 · Wisdom {signed(terms.pop('Wisdom'))}"
    else:
        first = f"Base {terms.pop('base')} on a d{_own_roll(view).chance.sides}"
    text = words.working(first, terms | {"modifier": view.modifier})
    given = {"heritage": searcher.heritage, "Technical Skill": searcher.technical}
    if unused := [name for name, value in given.items() if value and name not in terms]:
        text += f" · this method does not use {listed(unused, 'or')}"
    return text
