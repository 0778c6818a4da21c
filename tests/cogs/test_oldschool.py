import re

import pytest

FIELDS = "Chance", "Roll", "Target", "Attempt"


@pytest.mark.parametrize(
    ("options", "face", "chance", "target", "verdict"),
    [
        ("kind:stuck strength:0", 85, "15 (a roll of 85–100 succeeds: 16%)", "100", "opens"),
        ("kind:stuck strength:10", 84, "15 (a roll of 85–100 succeeds: 16%)", "100", "holds"),
        ("strength:17 locked", 70, "30 (a roll of 70–100 succeeds: 31%)", "100", "opens"),
        (
            "kind:bend bars strength:2 modifier:+10% target:90",
            64,
            "25 (a roll of 65–100 succeeds: 36%)",
            "90",
            "holds",
        ),
        ("kind:bars strength:-2", 95, "5 (a roll of 95–100 succeeds: 6%)", "100", "opens"),
        ("base:20 strength:+2", 40, "60 (a roll of 40–100 succeeds: 61%)", "100", "opens"),
        (
            "kind:custom base:20% step:5 strength:+2",
            40,
            "30 (a roll of 70–100 succeeds: 31%)",
            "100",
            "holds",
        ),
        ("kind:locked strength:+2 method:die size", 3, "3 in 10 (30%)", "3 or less", "opens"),
        (
            "kind:bars strength:5 method:test",
            16,
            "-2 (a roll of 17–20 succeeds: 20%)",
            "15",
            "holds",
        ),
    ],
)
async def test_feats(game, options, face, chance, target, verdict):
    card = await game.type(game.alice, f"/feat {options}", dice=[face])
    assert tuple(card.fields) == FIELDS
    assert (card.fields["Chance"], card.fields["Target"], card.numbers("Roll")) == (
        chance,
        target,
        (face,),
    )
    assert card.title.endswith(verdict)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("kind:stuck strength:3", "`+3`"),
        ("kind:stuck strength:19", "up to 18"),
        ("kind:custom", "base"),
        ("kind:stuck base:30", "own percentages"),
        ("base:30 strength:0 method:die", "percentile"),
        ("kind:stuck strength:0 method:die target:3", "no Target"),
        ("strength:+1", "Which door"),
        ("kind:stuck character:Ogre", "needs `strength`"),
    ],
)
async def test_feats_refused(game, options, cause):
    await game.refused(game.type(game.alice, f"/feat {options}"), cause)


async def test_retries_are_counted_and_free_and_keep_the_doors_terms(game):
    card = await game.type(game.alice, "/feat kind:locked strength:+1 method:test target:18")
    assert list(card.buttons) == ["Try again: force", "Pick the lock", "Leave it"]
    assert (await game.press(game.alice, card, "Try again")).numbers(*FIELDS) == (1, 5, 18, 2)
    card = await game.type(game.alice, "/feat")
    assert card.numbers(*FIELDS) == (1, 5, 18, 3)
    bobs = await game.submit(game.bob, await game.press(game.bob, card, "Try again"), strength="18")
    assert bobs.numbers(*FIELDS) == (3, 5, 18, 1)
    await game.type(game.alice, "/undo")
    assert (await game.type(game.alice, "/feat")).numbers("Attempt") == (3,)


@pytest.mark.parametrize(
    ("door", "base"),
    [
        ("stuck:yes", 15),
        ("lock:vault", 10),
        ("bar:light", 10),
        ("metal:light", 5),
        ("kind:bars", 5),
    ],
)
async def test_a_prepared_door_keeps_its_kind_and_target_secret(seated, door, base):
    game = seated
    await game.type(game.gm, f"/door add name:Cell {door} target:120")
    await game.type(game.gm, "/door show Cell")
    await game.type(game.alice, "/force st:3")
    card = await game.type(game.alice, "/feat strength:+1")
    assert (list(card.fields), "Strength +1" in card.text) == (
        ["Attempt", "Forcing", "So far"],
        True,
    )
    assert card.numbers("Attempt") == (1,)
    assert (await game.press(game.gm, card, "GM view")).numbers("Chance", "Target") == (
        2 * base,
        120,
    )
    for option in ("target:10", "method:test", "base:90"):
        await game.refused(game.type(game.alice, f"/feat {option}"), "GM's")


@pytest.mark.parametrize(
    "line", ["/feat strength:0 door:Cell target:77 hidden:no", "/search target:77 hidden:no"]
)
async def test_a_referees_secret_argument_is_answered_privately(seated, line):
    await seated.type(seated.gm, "/door add name:Cell kind:locked")
    answer = await seated.type(seated.gm, line)
    assert answer.result.ephemeral
    (card,) = answer.public
    assert "77" not in card.text
    assert (await seated.press(seated.gm, card, "GM view")).numbers("Target") == (77,)


async def test_an_open_search_is_judged_only_with_no_referee(game):
    line = "/search intelligence:13 wisdom:+2 heritage technical:10% hidden:no"
    await game.refused(game.type(game.alice, "/search"), "/gm claim", "hidden:no")
    await game.refused(game.type(game.alice, "/search character:Vrice hidden:no"), "new here")
    card = await game.type(game.alice, line, dice=[12])
    assert (card.title, card.numbers("Chance", "Roll")) == ("Alice's search succeeds", (88, 12))
    await game.type(game.gm, "/gm claim")
    await game.type(game.gm, "/gm secret bonus:5 target:90")
    card = await game.type(game.alice, "/search hidden:no", dice=[12])
    assert (card.title, card.fields) == (
        "Alice searches",
        {"Chance": "78", "Roll": "12 (+78 = 90)"},
    )
    assert (await game.press(game.gm, card, "GM view")).numbers("Chance", "Target") == (83, 90)
    for option in ("target:10", "method:die"):
        await game.refused(game.type(game.alice, f"/search {option}"), "GM")


@pytest.fixture
async def find(seated):
    await seated.type(seated.gm, "/gm secret feature:A chute works:Pull the ring")
    card = await seated.type(seated.alice, "/search wisdom:0", dice=[67])
    return seated, card, await seated.press(seated.gm, card, "GM view")


async def test_telling_the_table_keeps_how_it_works(find):
    game, _, behind = find
    assert list(behind.buttons) == ["Tell the table", "Pass a note", "Not here", "Reveal"]
    told = await game.press(game.gm, behind, "Tell the table")
    assert (told.public[0].title, told.public[0].description) == (
        "Alice finds something",
        "A chute",
    )
    await game.refused(game.forge(game.gm, behind.buttons["Tell the table"]), "already")
    await game.type(game.alice, "/log")
    assert not [card for card in game.seen_by(game.alice) if "ring" in card.text]
    assert "nothing to find" in (await game.type(game.gm, "/gm secret")).text
    assert (await game.press(game.gm, told, "Tell how it works")).public[
        0
    ].description == "Pull the ring"


async def test_a_note_is_read_by_the_finder_alone(find):
    game, card, behind = find
    assert "Nothing has been passed on" in (await game.press(game.alice, card, "My result")).text
    noted = await game.press(game.gm, behind, "Pass a note")
    await game.restart()
    note = await game.press(game.alice, card, "My result")
    assert (note.private, note.description, note.fields) == (True, "A chute", {})
    await game.refused(game.press(game.bob, card, "My result"), "someone else's")
    await game.press(game.gm, noted, "Tell how it works")
    assert "ring" in (await game.press(game.alice, card, "My result")).text
    assert not [card for card in game.seen_by(game.bob) if re.search("ring|chute", card.text)]


async def test_not_here_tells_nothing_and_keeps_the_feature(find):
    game, card, behind = find
    assert not (await game.press(game.gm, behind, "Not here")).public
    assert "Nothing has been passed on" in (await game.press(game.alice, card, "My result")).text
    assert "A chute" in (await game.type(game.gm, "/gm secret")).text


async def test_a_miss_offers_nothing_and_an_unprepared_find_asks_for_words(seated):
    game = seated
    missed = await game.type(game.alice, "/search", dice=[66])
    assert list((await game.press(game.gm, missed, "GM view")).buttons) == ["Reveal"]
    behind = await game.press(game.gm, await game.type(game.alice, "/search", dice=[67]), "GM view")
    told = await game.submit(
        game.gm, await game.press(game.gm, behind, "Tell"), feature="A loose stone"
    )
    assert told.public[0].description == "A loose stone"


@pytest.mark.parametrize("system", ["percentile", "gurps"])
async def test_everyone_has_the_base_chance_in_a_party_search(seated, system):
    game = seated
    await game.type(game.gm, f"/gm settings system:{system}")
    await game.type(game.alice, "/character set name:Mara strength:16")
    search = await game.type(game.gm, "/gm party search", dice=[67])
    assert "Mara: 67 (+33 = 100) against 100, **succeeds**" in search.description


async def test_party_searches_and_the_wisdom_test(seated):
    game = seated
    await game.type(game.alice, "/character set name:Mara wisdom:16 heritage:yes")
    await game.type(game.bob, "/character set name:Orm intelligence:+1")
    await game.type(game.gm, "/gm secret feature:A chute bonus:10")
    test = await game.type(game.gm, "/gm party wisdom", dice=[13])
    assert "Mara: 13 (+2 = 15) against 15, **succeeds**" in test.description
    assert test.fields["Skipped for want of wisdom"] == "Orm"
    assert "Not used" in test.text
    search = await game.type(game.gm, "/gm party search", dice=[11, 42])
    assert "Mara: 11 (+88 = 99) against 100, misses" in search.description
    assert "Orm: 42 (+58 = 100) against 100, **succeeds**" in search.description
    assert len([card for card in game.seen_by(game.alice) if not card.private]) == 1
    (waiting,) = (await game.press(game.gm, search, "Pass a note")).public
    assert "Orm" not in waiting.text
    assert "Nothing has been passed on" in (await game.press(game.alice, waiting, "My result")).text
    assert (await game.press(game.bob, waiting, "My result")).description == "A chute"


@pytest.mark.parametrize(("method", "target"), [("percentile", 100), ("test", 12), ("die", 3)])
async def test_a_whole_percentile_game_never_mentions_st_or_fp(seated, method, target):
    game = seated
    for line in (
        f"/gm settings system:percentile method:{method} test:12",
        "/door add name:Cell kind:locked hide_strength:no",
        "/door list",
    ):
        await game.type(game.gm, line)
    shown = await game.type(game.gm, "/door show Cell")
    asked = await game.press(game.alice, shown, "Force it")
    card = await game.submit(game.alice, asked, strength="+2")
    assert card.numbers("Target") == (target,)
    assert (await game.type(game.alice, "/odds")).numbers("Target") == (target,)
    topics = [f"/help topic:{topic}" for topic in await game.offers(game.alice, "help", "topic")]
    for line in (
        "/character set name:Mara strength:16",
        "/search",
        "/odds lock:heavy",
        "/status",
        "/undo",
        "/log",
        "/help",
        *topics,
    ):
        await game.type(game.alice, line)
    texts = [
        str(asked.result.modal),
        *(card.text for who in (game.alice, game.gm) for card in game.seen_by(who)),
    ]
    assert not [text for text in texts if re.search(r"\b(ST|FP|Fatigue|st:|fp:)", text)]
