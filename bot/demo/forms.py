"""Filling in a form as Discord's client does, from answers that may be typed words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from discord import ComponentType

from bot.demo.lines import Mistyped

Value: TypeAlias = str | bool | list[str]
Kind: TypeAlias = Literal["line", "paragraph", "checkbox", "checkboxes", "radios", "menu"]

_KINDS: dict[ComponentType, Kind] = {
    ComponentType.text_input: "line",
    ComponentType.checkbox: "checkbox",
    ComponentType.checkbox_group: "checkboxes",
    ComponentType.radio_group: "radios",
    ComponentType.string_select: "menu",
}
_PARAGRAPH = 2
_TICKS = dict.fromkeys(("yes", "y", "true"), True) | dict.fromkeys(("no", "n", "false", ""), False)


@dataclass(frozen=True, slots=True)
class Choice:
    value: str
    label: str
    description: str


@dataclass(frozen=True, slots=True)
class Blank:
    name: str
    kind: Kind
    label: str
    description: str
    placeholder: str
    required: bool
    default: Value
    choices: list[Choice]
    most: int
    """Characters of text, or choices."""

    def read(self, answer: Value) -> Value:
        value: Value
        if self.kind == "checkbox":
            return _ticked(self.label, answer)
        if not self.choices:
            value, unit = str(answer), "characters"
        else:
            value, unit = self.chosen(answer), "of its choices"
        if self.required and not value:
            raise Mistyped(f"“{self.label}” is required.")
        if len(value) > self.most:
            raise Mistyped(f"“{self.label}” takes at most {self.most} {unit}.")
        return value

    def chosen(self, answer: Value) -> list[str]:
        if not isinstance(answer, list):
            text = str(answer)  # A label may itself hold a comma.
            answer = [text] if self._named(text) else text.split(",")
        chosen = []
        for word in filter(None, map(str.strip, answer)):
            if len(found := self._named(word)) != 1:
                labels = "; ".join(choice.label for choice in self.choices)
                raise Mistyped(f"“{self.label}” must be one of: {labels}.")
            chosen.append(found[0].value)
        return list(dict.fromkeys(chosen))

    def _named(self, word: str) -> list[Choice]:
        """By value, by label, or by the start of a label."""
        folded = word.casefold()
        return (
            [each for each in self.choices if each.value == word]
            or [each for each in self.choices if each.label.casefold() == folded]
            or [each for each in self.choices if each.label.casefold().startswith(folded)]
        )


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    parts: list[Blank | str]
    """A string is Markdown to show between the blanks."""

    @classmethod
    def of(cls, modal: Mapping[str, Any]) -> "Form":
        return cls(modal["title"], [_part(row) for row in modal["components"]])

    @property
    def blanks(self) -> dict[str, Blank]:
        return {part.name: part for part in self.parts if isinstance(part, Blank)}

    def filled(self, answers: Mapping[str, Value]) -> dict[str, Value]:
        """The values to submit. A blank that is not answered keeps its default.

        One box in a group of checkboxes may be answered by its own value: `crowbar="yes"`.
        """
        blanks = self.blanks
        given = {name: answers.get(name, blank.default) for name, blank in blanks.items()}
        for name in answers.keys() - blanks.keys():
            group = self._group_with(name)
            others = [each for each in group.chosen(given[group.name]) if each != name]
            given[group.name] = [*others, name] if _ticked(name, answers[name]) else others
        values = {}
        for name, blank in blanks.items():
            value = blank.read(given[name])
            if blank.kind != "radios":
                values[name] = value
            elif isinstance(value, list) and value:
                values[name] = value[0]
        return values

    def _group_with(self, box: str) -> Blank:
        for blank in self.blanks.values():
            if blank.kind == "checkboxes" and any(each.value == box for each in blank.choices):
                return blank
        raise Mistyped(f"The form has no {box}. It has: {', '.join(self.blanks)}.")


def _part(row: Mapping[str, Any]) -> Blank | str:
    if row["type"] == ComponentType.text_display.value:
        return str(row["content"])
    control = row["component"]
    kind = _KINDS[ComponentType(control["type"])]
    options = control.get("options", [])
    default: Value = [option["value"] for option in options if option.get("default")]
    most = control.get("max_values") or (len(options) if kind == "checkboxes" else 1)
    if kind == "checkbox":
        default = bool(control.get("default"))
    elif kind == "line":
        default, most = control.get("value") or "", control.get("max_length") or 4000
    return Blank(
        name=control["custom_id"],
        kind="paragraph" if control.get("style") == _PARAGRAPH else kind,
        label=row["label"],
        description=row.get("description") or "",
        placeholder=control.get("placeholder") or "",
        required=control.get("required", kind != "checkbox"),
        default=default,
        choices=[
            Choice(option["value"], option["label"], option.get("description") or "")
            for option in options
        ],
        most=most,
    )


def _ticked(label: str, answer: Value) -> bool:
    if (ticked := _TICKS.get(str(answer).strip().lower())) is None:
        raise Mistyped(f"“{label}” takes yes or no.")
    return ticked
