"""`/door import` and `/door export`, through the cogs."""

import re
import subprocess
import sys

import discord
import pytest

from bot.errors import Refusal
from bot.files.dungeons import read_dungeon
from bot.model.imports import ImportChoice
from bot.options.doors import DoorOptions, SecretOptions
from bot.table.table import Caller, Table
from bot.table.use_cases import imports
from tests.dungeons.files import (
    CASE,
    EXAMPLE,
    exported,
    large,
    members,
    prepared,
    rows_of,
    saved,
    text_of,
    upload,
    workbook,
    zipped,
)
from tests.game import attached, faces
from tests.reference import ROOT


async def test_a_file_prepares_what_the_commands_would(seated):
    game = seated
    for line in (
        "/door add name:Oak stuck:yes modifier:-2 dr:2 hp:29 room:1, 2 sound:Dice hide_strength:no",
        "/door add name:Gate kind:bars target:80 concealed:yes works:A winch room:2",
        "/gm secret feature:Gold room:2 bonus:10 modifier:-1 works:Dig",
    ):
        await game.type(game.gm, line)
    typed = await exported(game)
    await game.press(game.gm, await game.type(game.gm, "/gm reset what:dungeon"), "")
    assert not await prepared(game)
    rows = rows_of(
        "name,kind,stuck,mod,dr,hp,room,sound,hide strength,target,concealed,works,feature,bonus\n"
        'Oak,,x,-2,2,29,"1, 2",Dice,no\nGate,bars,,,,,2,,,80,x,A winch\n,,,-1,,,2,,,,,Dig,Gold,10'
    )
    answer = await upload(game, saved(workbook(Key=rows)))
    assert not answer.public
    assert "**Doors:** 2 added.\n**Secrets:** 1 added." in answer.text
    assert await exported(game) == typed


async def test_importing_again_updates_by_name_and_keeps_what_play_has_done(seated):
    game = seated
    await upload(game, CASE)
    await game.type(game.gm, "/gm room name:Shrine")
    await game.type(game.alice, "/character set name:Wren per:12")
    search = await game.type(game.alice, "/search", dice=faces(11))
    await game.press(game.gm, await game.press(game.gm, search, "GM view"), "Tell the table")
    await game.type(game.alice, "/bash damage:3d cr door:Studded door")
    await game.type(game.gm, "/door open name:Oak door announce:yes")
    answer = await upload(
        game,
        "name,room,hp,trap,feature,works\n"
        'studded DOOR,"Shrine, Guardroom",40,\n'
        'Oak door,"Stair, Guardroom",29\n'
        "Hatch,Crypt,5\n"
        ",Shrine,,,A loose flagstone,Stamp on it",
    )
    assert "1 added, 1 changed, 1 unchanged, 3 kept" in answer.text
    assert "**Secrets:** 1 changed, 1 kept" in answer.text
    assert "Row 2: `spot` does nothing without a `trap`" in answer.text
    door = (await prepared(game))["studded DOOR"]
    assert (door["hp"], door["lock"], door["dr"], door.get("trap")) == ("40", "heavy", "10", None)
    shrine = (await game.type(game.gm, "/gm room")).text
    assert "5 HP lost" in shrine
    assert "found\n> **How it works:** Stamp on it" in shrine
    assert "studded DOOR" in (await game.type(game.gm, "/door list room:Guardroom")).text
    await game.refused(game.type(game.gm, "/door show name:Oak door"), "already open")


async def test_a_trap_stays_disarmed_until_the_file_takes_it_away(seated):
    game = seated
    await upload(game, "name,trap\nA,Pit\nB,Pit")
    for name in "AB":
        shown = await game.type(game.gm, f"/door show name:{name}")
        await game.press(game.gm, await game.press(game.gm, shown.public[0], "GM view"), "Disarmed")
    reworded = await upload(game, "name,trap,note\nA,A pit,Deep\nB,,")
    assert "Row 2: The trap stays disarmed" in reworded.text
    await upload(game, "name,trap\nB,Darts")
    first, second = (await game.type(game.gm, "/door list")).description.split("\n🚪")
    assert ("disarmed" in first, "disarmed" in second) == (True, False)


async def test_a_blank_takes_away_and_a_missing_column_does_not(seated):
    await upload(seated, "name,lock,bar,hide strength,note\nA,heavy,light,no,Ghouls")
    await upload(seated, "name,lock,hide strength\nA,,")
    assert await prepared(seated) == {
        "A": {"name": "A", "bar": "light", "hide strength": "yes", "note": "Ghouls"}
    }


async def test_numbers_keep_their_units_until_they_are_changed(seated):
    game = seated
    await game.type(game.gm, "/gm settings system:percentile")
    await upload(
        game,
        "name,room,lock,pick,trap,spot,concealed,feature,bonus,target\n"
        "A,1,heavy,-10,Pit,-20,-15\n,1,,,,,,Gold,10,90",
    )
    file = await exported(game)
    await game.type(game.gm, "/gm settings method:die")

    def stored():
        return [line for line in game.dump() if re.match('INSERT INTO "(doors|features)"', line)]

    before = stored()
    assert (await upload(game, file)).text.count("1 unchanged") == 2
    assert stored() == before
    await game.refused(upload(game, file.replace("90", "80")), "Row 3, `target`", "no Target")
    await upload(game, "name,pick,spot,room,feature,bonus,target\nA,-1,-20,1\n,,,1,Gold,1,")
    door, secret = stored()
    assert '"pick":{"amount":-1,"units":"die"}' in door
    assert '"spot":{"amount":-20,"units":"percentile"}' in door
    assert '"target":null,"bonus":1,"method":"die"' in secret


async def test_every_bad_cell_is_named_at_once_and_nothing_changes(seated):
    text = "name,lock,hp,colour\nGood,heavy,20\nBad,hevy,lots\nBare,,\nWorse,light,0"
    await seated.refused(
        upload(seated, text),
        "3 things",
        *("Row 3, `lock`", "Row 3, `hp`", "Row 5, `hp`"),
        "Ignored columns: `colour`",
    )


async def test_long_lists_of_faults_and_warnings_are_attached(seated):
    text = text_of(large(100))
    refusal = await seated.refused(upload(seated, text.replace("average", "oak")), "100 things")
    assert re.findall(r"Row (\d+), `lock`", await attached(refusal)) == [*map(str, range(2, 102))]
    answer = await upload(seated, text.replace("A needle", ""))
    assert answer.text.count("⚠️") == 1
    assert "The same goes for 99 more" in answer.text
    assert (await attached(answer)).count("`spot` does nothing") == 100


async def test_the_limits_count_what_is_at_the_table(seated):
    answer = await upload(seated, text_of(large(1000, 1000)))
    assert answer.text.count("1,000 added") == 2
    await seated.refused(upload(seated, "name,stuck\nDoor 1,x\nOne more,x"), "1,001 doors")
    await seated.refused(upload(seated, "feature,room\nOne more,1"), "1,001 secrets")


async def test_a_players_file_or_an_oversized_one_is_not_even_downloaded(seated, monkeypatch):
    monkeypatch.delattr(discord.Attachment, "read")
    await seated.refused(upload(seated, CASE, seated.alice), "Only this table's GM")
    await seated.refused(upload(seated, b"x" * (2 * 2**20 + 1)), "2 MiB")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits a process's memory.")
@pytest.mark.parametrize(
    ("part", "repeated", "times"),
    [
        ("xl/worksheets/sheet1.xml", rb"<c/>", 4_000_000),
        ("xl/workbook.xml", rb"<sheet .*?/>", 16_000),  # Here zlib or expat runs out, not Python.
    ],
    ids=["cells", "sheets"],
)
@pytest.mark.slow
async def test_a_tiny_workbook_cannot_take_the_hosts_memory(
    seated, monkeypatch, part, repeated, times
):
    # On a busy machine the reader would run out of time before it ran out of memory.
    run, seated.env.settle_timeout = subprocess.run, 600
    monkeypatch.setattr(subprocess, "run", lambda line, **how: run(line, **how | {"timeout": 500}))
    parts = members(saved(workbook(Key=[["name"], ["Oak"]])))
    xml = parts[part].replace(b"</row>", b"<c/></row>")
    parts[part] = re.sub(repeated, lambda found: found[0] * times, xml, count=1)
    await seated.refused(upload(seated, zipped(**parts)), "too much memory", "300 MiB")


@pytest.mark.slow
async def test_a_campaigns_workbook_of_many_sheets_with_formulas_is_read(seated):
    notes = {f"Notes {n}": [["=1+1"]] for n in range(250)}
    book = workbook(
        Old=[["name", "hp"], ["Oak", 9]], Key=[["name", "hp"], ["Oak", "=3*3"]], **notes
    )
    book["Old"].sheet_state, book.active = "hidden", 1
    assert "`hp`: This is a formula with no result" in (await upload(seated, saved(book))).text
    book["Key"]["B2"] = 9
    assert "**Doors:** 1 added" in (await upload(seated, saved(book))).text


async def test_an_export_and_the_guide_have_every_option(seated):
    await upload(seated, "name,stuck\nOak door,yes")
    header, _ = rows_of(await exported(seated))
    columns = {*DoorOptions.declared, *SecretOptions.declared, "text", "hide strength"}
    columns -= {"remove", "hide_strength"}
    assert set(header) == columns
    guide = (ROOT / "docs" / "dungeons.md").read_text("utf-8")
    listed = re.findall(r"^\| `(?:name|feature|room)`.*", guide, re.MULTILINE)
    assert set(re.findall(r"`([\w ]+)` ?", "".join(listed))) == columns
    sample = re.search("```csv\n(.*?)```", guide, re.DOTALL)[1]
    assert "1 added, 1 changed" in (await upload(seated, sample)).text


async def test_no_cell_can_run_and_every_one_comes_back(seated):
    game = seated
    notes = ["=1+1", "-2", "'=1+1", "'Tis locked", "@home", "a;=b", "-", "no", "#REF!", "+ ' -"]
    for number, note in enumerate(notes):
        options = {"name": f"={number}", "stuck": "yes", "modifier": "-2", "note": note}
        assert (await game.send(game.gm, "door add", options)).fields["Your note"]
    before, file = (await game.type(game.gm, "/door list")).text, await exported(game)
    for separator in ",;":
        cells = {cell for row in rows_of(file, separator) for cell in row}
        assert {cell for cell in cells if cell.lstrip().startswith((*"=+-@",))} <= {"-2"}
    assert (await prepared(game))["'=3"]["note"] == "'Tis locked"
    assert "10 unchanged" in (await upload(game, file)).text
    assert (await game.type(game.gm, "/door list")).text == before


@pytest.mark.parametrize("system", ["gurps", "percentile"])
async def test_an_ordinary_character_can_open_each_door_of_the_example(seated, system):
    game = seated
    await game.type(game.gm, f"/gm settings system:{system}")
    answer = await upload(game, EXAMPLE)
    assert system != "gurps" or "⚠️" not in answer.text
    line, dice = ("/force st:12 crowbar", faces(4)) if system == "gurps" else ("/feat str:+1", [])
    game.dice.fallback = 100
    for name in (row[0] for row in rows_of(EXAMPLE)[1:] if row[0] and row[2] != "opening"):
        await game.type(game.gm, f"/door show name:{name}")
        assert "opens" in (await game.type(game.alice, line, dice=dice, spare=True)).title


async def test_an_import_does_not_write_over_play_that_came_while_it_was_planned(seated):
    game, database = seated, seated.env.bot.dispatcher.database
    await game.type(game.gm, "/door add name:Oak stuck:yes")
    file = read_dungeon(b"name,stuck,note\nOak,yes,Rats", "")

    def table(store):
        return Table(store, Caller(1, 0, game.channel.id, game.gm.id, "GM"), None)

    snapshot = await database.read(lambda store: imports.snapshot(table(store)))
    plan = imports.ImportPlan(snapshot, file, ImportChoice.UPDATE)
    await game.type(game.gm, "/door open name:Oak announce:yes")
    with pytest.raises(Refusal, match="changed just then"):
        await database.write(lambda store: imports.apply_import(table(store), plan))
