import pytest

from tests.game import HEAVY, faces


async def alerts(game, who, line="/roll 3d"):
    return " ".join(card.text for card in (await game.type(who, line)).cards[1:] if card.private)


@pytest.mark.parametrize(
    "line", ["/force st:30", "/feat strength:+9", "/pick skill:16", "/bash damage:9d cr"]
)
async def test_a_trap_that_goes_off_reaches_each_gm_once(seated, show, line):
    game = seated
    await game.type(game.gm, "/gm add who:Bob")
    await show("lock:light hp:5 trap:A needle hide_strength:no")
    card = await game.type(game.alice, line)
    assert (card.title.endswith("opens"), len(card.cards), "needle" in card.raw) == (True, 1, False)
    await game.restart()
    assert not await alerts(game, game.alice)
    assert "A needle" in await alerts(game, game.gm, "/door show Nowhere")
    assert "A needle" in await alerts(game, game.bob)
    assert not await alerts(game, game.gm)


async def test_the_gms_own_word_sets_it_off_too(seated, show):
    await show("stuck:yes trap:A needle")
    assert "A needle" in await alerts(seated, seated.gm, "/door open")


async def test_an_undone_attempt_alerts_nobody(seated, show):
    await show("stuck:yes trap:A needle")
    for line in ("/force st:20", "/undo"):
        await seated.type(seated.alice, line)
    assert not await alerts(seated, seated.gm)


async def test_a_gm_seated_by_role_is_alerted_and_a_form_does_not_swallow_it(game):
    carol = game.table.join("Carol", game.guild.create_role("Referees"))
    await game.type(game.admin(), "/gm add who:Referees")
    await game.type(carol, "/gm settings noise:yes")
    card = await game.type(game.alice, HEAVY, dice=faces(15, 4))
    assert (await game.press(carol, card, "Try again")).result.modal
    assert "monsters come" in await alerts(game, carol)


async def test_many_alerts_come_a_few_at_a_time(seated):
    await seated.type(seated.gm, "/gm settings noise:yes monsters:17")
    for _ in range(7):
        await seated.type(seated.alice, f"{HEAVY} new")
    counts = [(await alerts(seated, seated.gm)).count("monsters come") for _ in range(3)]
    assert counts == [5, 2, 0]


async def test_delivery_of_alerts_sends_nothing_else(seated):
    game = seated
    await game.type(game.gm, "/gm settings delivery:alerts noise:yes monsters:2 in 6")
    await game.type(game.alice, "/roll hidden:yes")
    await game.type(game.alice, HEAVY, dice=[*faces(15), 3])
    await game.type(game.alice, HEAVY, dice=[*faces(15), 2])
    (sent,) = game.seen_by(game.gm.user, game.gm.user.dm_channel)
    assert "2 against 2 in 6: monsters come" in sent.text
    assert not await alerts(game, game.gm)


@pytest.mark.parametrize(
    ("rule", "line", "dice", "opens", "checked"),
    [
        ("noise", "/feat locked strength:0", [5], False, True),
        ("noise", "/feat locked strength:0", [99], True, False),
        ("stuck", "/feat stuck strength:0", [5], True, True),
        ("stuck", "/feat locked strength:0", [5], False, False),
        ("noise", "/bash damage:1d cr hp:30 blows:3", [5, 5, 5], False, True),
        ("noise", "/bash damage:1d cr hp:1", [5], True, True),
        ("stuck", "/bash damage:1d cr hp:30", [5], False, False),
        ("noise", "/pick skill:9", faces(15), False, False),
    ],
)
async def test_the_house_rules_by_way(seated, rule, line, dice, opens, checked):
    game = seated
    await game.type(game.gm, f"/gm settings {rule}:yes")
    card = await game.type(game.alice, line, dice=dice + (faces(10) if checked else []))
    assert game.dice.thrown == len(dice) + (3 if checked else 0)
    behind = await game.press(game.gm, card, "GM view")
    assert (card.title.endswith("opens"), "Monster check" in behind.fields) == (opens, checked)


async def test_the_gm_is_asked_whether_a_door_with_no_hp_breaks(seated, show):
    game, seen = seated, set()
    for name, hp in ("Crypt", "none"), ("Vault", "500"):
        await show(f"stuck:yes dr:5 hp:{hp}", name)
        await game.type(game.alice, "/bash damage:1d cr")
        assert not await alerts(game, game.gm)  # Nothing got through.
        seen.add((await game.type(game.alice, "/bash damage:40d cr")).text.replace(name, ""))
        assert ("195 injury" in await alerts(game, game.gm)) == (hp == "none")
    assert len(seen) == 1


async def test_the_panel_and_status_list_alerts_that_a_reload_may_have_cleared(seated, show):
    game = seated
    await show("stuck:yes trap:A needle")
    await game.type(game.gm, "/gm panel")
    await game.type(game.alice, "/force st:20")
    for line in ("/status", "/gm panel"):
        (card,) = (await game.type(game.gm, line)).cards
        assert "**A trap goes off** · A needle" in card.fields["Alerts"]
    assert "needle" not in (await game.type(game.alice, "/status")).raw
    await game.env.advance_time(3601)
    assert "Alerts" not in (await game.type(game.gm, "/status")).fields


async def test_an_alert_waits_for_one_gm_of_a_role_and_an_hour_for_the_others(game):
    referees = game.guild.create_role("Referees")
    carol, dave, erin = (game.table.join(name, referees) for name in ("Carol", "Dave", "Erin"))
    await game.type(game.admin(), "/gm add @Referees")
    await game.type(carol, "/gm settings noise:yes monsters:17")
    await game.type(game.alice, HEAVY)
    for gm in (carol, dave):
        assert "monsters come" in await alerts(game, gm)
        assert not await alerts(game, gm)
    await game.type(game.alice, HEAVY)
    await game.env.advance_time(3601)
    assert (await alerts(game, erin)).count("monsters come") == 1
    assert not await alerts(game, dave)
