"""Doors and secrets turned back into the option values that a GM would type."""

from typing import Any

from msgspec import structs

from bot.model.doors import DoorSpec, Modifier
from bot.model.settings import Feature

_NOT_OPTIONS = ("construction", "feat", "method", "plain", "opening", "unyielding", "improvised")


def door_cells(spec: DoorSpec) -> dict[str, str]:
    """Return the text of each option that is set on a door, by the option's name.

    Typing or importing that text gives the same value again.
    """
    made_of = spec.construction
    values: dict[str, Any] = {}
    if made_of:
        values = {
            "lock": made_of.lock,
            "metal": made_of.metal,
            "bar": made_of.bar,
            "stuck": spec.stuck,
            "kind": "opening" if spec.opening else "plain" if spec.plain else None,
        }
    values |= {
        name: value for name, value in structs.asdict(spec).items() if name not in _NOT_OPTIONS
    }
    if spec.concealed and not spec.concealed.amount:
        values["concealed"] = True
    cells = {name: text for name, value in values.items() if (text := _text(value))}
    return cells | {"secret": "yes" if spec.secret else "no"}


def feature_cells(feature: Feature) -> dict[str, str]:
    """Return the text of each option that is set on a room's secret, by the option's name."""
    values = {
        "feature": feature.what,
        "modifier": feature.modifier or None,
        "bonus": feature.bonus or None,
        "target": feature.target,
        "works": feature.works,
    }
    return {name: text for name, value in values.items() if (text := _text(value))}


def _text(value: object) -> str:
    """Return one value as a GM would type it, or an empty string if it is not set."""
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case Modifier():
            return str(value.amount)
        case tuple():
            return ", ".join(value)
    return str(value)
