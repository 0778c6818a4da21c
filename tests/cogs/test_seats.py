"""Who the GMs are, in channels and in threads."""

import pytest


async def test_seats(game):
    await game.refused(game.type(game.alice, "/force st:12 stuck hidden"), "/gm claim")
    assert (await game.type(game.gm, "/gm claim")).public
    await game.refused(game.type(game.alice, "/gm claim"), "already has a GM")
    await game.refused(game.type(game.gm, "/gm add who:@everyone"), "everyone")
    carol = game.table.join("Carol", game.guild.create_role("Referees"))
    assert (await game.type(game.gm, "/gm add who:Referees")).public
    assert "Prepared" in (await game.type(carol, "/door add name:Crypt lock:heavy")).title
    assert (await game.type(carol, "/gm remove who:GM")).public
    question = await game.type(carol, "/gm remove who:Referees")
    assert (await game.press(carol, question, "Yes")).public
    await game.refused(game.type(game.alice, "/gm claim"), "secrets")
    assert (await game.type(game.admin(), "/gm add who:Alice")).public
    assert "Crypt" in (await game.type(game.alice, "/door list")).text


async def test_a_thread_follows_its_channel_until_it_has_its_own(seated):
    game, thread = seated, await seated.thread()
    await game.type(game.gm, "/gm settings screen:yes")
    await game.refused(game.type(game.alice, "/gm claim", at=thread), "already has a GM")
    assert (await game.type(game.gm, "/roll 3d", at=thread)).private
    await game.refused(game.type(game.gm, "/gm remove who:GM", at=thread), "thread's channel")
    await game.type(game.gm, "/gm settings screen:no", at=thread)
    await game.type(game.gm, "/gm add who:Bob", at=thread)
    assert (await game.type(game.gm, "/roll 3d", at=thread)).public
    assert (await game.type(game.gm, "/roll 3d")).private
    assert (await game.type(game.gm, "/gm monsters", at=thread)).title
    await game.refused(game.type(game.bob, "/gm monsters"), "Only this table's GM")


async def test_claiming_a_channel_is_no_way_into_a_threads_secrets(seated):
    game, thread = seated, await seated.thread()
    await game.type(game.gm, "/roll hidden:yes", at=thread)
    await game.press(game.gm, await game.type(game.gm, "/gm remove who:GM"), "Yes")
    await game.refused(game.type(game.alice, "/gm claim"), "secrets")


async def test_a_thread_with_its_own_gm_delivers_nothing_to_its_channels(game):
    thread = await game.thread()
    await game.type(game.bob, "/gm claim", at=thread)
    await game.type(game.gm, "/gm claim")
    await game.type(game.gm, "/gm settings channel: #gm-only")
    await game.type(game.alice, "/roll hidden:yes", at=thread)
    assert not game.seen_by(game.gm, game.table.gm_channel)


async def test_a_delivery_channel_lapses_when_one_who_could_read_it_loses_their_seat(seated):
    game, thread = seated, await seated.thread()
    await game.type(game.gm, "/gm settings channel: #gm-only")
    await game.type(game.gm, "/gm settings noise:yes", at=thread)
    await game.type(game.gm, "/gm add who:Bob")
    await game.type(game.alice, "/roll hidden:yes", at=thread)
    await game.type(game.bob, "/gm remove who:GM")
    for at in (game.channel, thread):
        await game.type(game.alice, "/roll hidden:yes", at=at)
    assert len(game.seen_by(game.gm, game.table.gm_channel)) == 1
    assert "`delivery` **button**" in (await game.type(game.bob, "/gm settings")).text


async def test_a_threads_secrets_do_not_pass_to_whoever_claimed_its_channel(game):
    thread = await game.thread()
    for line in ("/gm claim", "/gm secret feature:Pit"):
        await game.type(game.gm, line, at=thread)
    await game.type(game.alice, "/gm claim")
    await game.refused(game.type(game.gm, "/gm remove who:GM", at=thread), "Add another GM")


async def test_erasing_a_channel_leaves_its_threads_their_gms_and_screen(seated):
    game, thread = seated, await seated.thread()
    await game.type(game.gm, "/gm settings screen:yes")
    await game.type(game.gm, "/roll 3d", at=thread)
    await game.press(game.gm, await game.type(game.gm, "/gm erase"), "Yes")
    assert (await game.type(game.gm, "/roll 3d", at=thread)).private
    assert (await game.type(game.alice, "/gm claim")).public
    await game.refused(game.type(game.alice, "/gm monsters", at=thread), "Only")


@pytest.mark.parametrize("own_settings", [False, True])
@pytest.mark.parametrize("seating", ["/gm claim", "/gm add who:Admin"])
async def test_taking_a_threads_seat_is_no_way_to_its_channels_rating(
    seated, seating, own_settings
):
    game, thread, admin = seated, await seated.thread(), seated.admin()
    await game.type(game.gm, "/gm settings monsters:13 noise:yes")
    if own_settings:
        await game.type(game.gm, "/gm settings stuck:yes", at=thread)
    assert (await game.type(admin, seating, at=thread)).public
    shown = (await game.type(admin, "/gm settings", at=thread)).description
    assert ("13" in shown, "`noise` **yes**" in shown) == (False, True)
    assert "13" in (await game.type(game.gm, "/gm settings")).description


async def test_a_gm_who_seats_another_in_a_thread_shares_the_rating(seated):
    game, thread = seated, await seated.thread()
    await game.type(game.gm, "/gm settings monsters:13")
    await game.type(game.gm, "/gm add who:Bob", at=thread)
    assert "13" in (await game.type(game.bob, "/gm settings", at=thread)).description
