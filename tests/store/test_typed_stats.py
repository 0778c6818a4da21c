"""Games stored in formats 1 and 2 keep their typed stats, and the terms of their retries."""

import msgspec
import pytest

from bot.model.sheet import Sheet
from bot.store.migrations.early_formats import convert_stats, damage_text
from rules.gurps import Damage
from rules.oldschool import Chance
from tests.fixtures.frozen import old_button, thawed

FULL = ["format-1-full.db", "format-2-full.db"]


@pytest.mark.parametrize("frozen", FULL)
async def test_unsaved_characters_keep_their_stats(frozen, tmp_path):
    async with thawed(frozen, tmp_path) as game:
        tam = await game.type(game.alice, "/character show name:Tam")
        assert (tam.fields["Attributes"], "/2 FP" in tam.text) == ("ST 30 · Will 12", True)
        ogre = await old_button(game, game.gm, "ogre", "Try again")
        assert (ogre.public, "ST 25" in ogre.description) == ([], True)


async def test_a_level_that_format_2_remembered_outlasts_saving_and_undoing(tmp_path):
    async with thawed(FULL[1], tmp_path) as game:
        game.channel = game.barrow
        for line in ("/pick skill:9 new character:Rook", "/undo"):
            assert (await game.type(game.eli, line)).public
        await game.restart()
        saved = await game.type(game.eli, "/character set name:Rook dx:14")
        assert "DX-based Lockpicking 4" in saved.fields["At doors"]
        assert (await game.type(game.eli, "/pick new:yes")).numbers("Target") == (4,)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("/pick door:Grille", "modifier −1"),
        ("/bash door:Slab", "Blow 2"),
        ("/bash door:Slab", "Axe"),
    ],
)
async def test_a_bare_command_repeats_an_attempt_of_format_2(tmp_path, line, kept):
    async with thawed(FULL[1], tmp_path) as game:
        assert kept in (await game.type(game.dana, line, at=game.barrow)).description


def test_every_level_that_format_2_could_remember():
    quarter, third = Chance.die(25, 100), Chance.die(2, 6)
    levels = {"pick gurps": 15, "traps gurps": 14, "listen gurps": 13}
    levels |= {"pick percentile": quarter, "listen percentile": third}
    stats = {"st": 9, "technical": 20, "levels": msgspec.to_builtins(levels)}
    convert_stats(stats)
    assert msgspec.convert(stats, Sheet) == Sheet(
        st=9,
        skills={"DX-based Lockpicking": 15, "Per-based Traps": 14},
        senses={"Hearing": 13},
        chances={"Open Locks": quarter, "Listen": third},
    )


@pytest.mark.parametrize(
    "typed",
    ["2d+2 cut", "1d-1", "3", "2d8x3(2) cr", "4d(0.5) pi+", "1d(∞) burn", "2d cr ex [1d cut]"],
)
def test_a_retry_of_format_2_has_the_damage_that_was_typed(typed):
    damage = Damage.parse(typed)
    assert Damage.parse(damage_text(msgspec.to_builtins(damage))) == damage


@pytest.mark.parametrize("frozen", [*FULL, "format-3-full.db"])
async def test_reveal_keeps_the_strength_of_a_door_typed_behind_the_screen(frozen, tmp_path):
    async with thawed(frozen, tmp_path) as game:
        (old,) = (await old_button(game, game.gm, "ogre", "Reveal")).public
        retry = await old_button(game, game.gm, "ogre", "Try again")
        (new,) = (await game.press(game.gm, retry, "Reveal")).public
        for card in old, new:
            assert ("Score" in card.fields, "Target" in card.fields) == (True, False)
        (whole,) = (await game.press(game.gm, retry, "Reveal with")).public
        assert "Target" in whole.fields
