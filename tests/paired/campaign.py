"""A whole game: the GM's channel and its thread, and two tables where a player holds the seat."""

from functools import partial

from bot.cards.card import Action
from tests.game import new_game
from tests.paired import crawl, dungeon, errands, moves, prying, scenes
from tests.paired.dungeon import MONSTERS
from tests.paired.schemes import scheme
from tests.paired.ways import luck
from tests.paired.world import World

PARTS = 4
"""So many seeds in a row make every move, in both systems and with both `tell` settings."""
CHARACTER = "per:12 iq:12 dx:12 ht:10"
OLD_SCHOOL = "wisdom:+1 intelligence:+1"


async def both_worlds(tmp_path, seed, play):
    worlds = []
    for name in "AB":
        async with new_game(tmp_path / name) as game:
            worlds.append(World(game, seed, name))
            await play(worlds[-1])
    return worlds


async def take_characters(world):
    for who, name in zip([*world.players, world.carol], ["Mara", "Orm", "Pia"], strict=True):
        stats = CHARACTER if world.system == "gurps" else OLD_SCHOOL
        await world.act(who, f"/character set name:{name} {stats}")


async def _sit_down(world):
    await take_characters(world)
    await dungeon.prepare(world)
    await world.act(world.gm, "/gm room Cellar")


async def campaign(world):
    game, table = world.game, world.table
    world.dismisses_traps = True
    thread, bobs_thread = await game.thread(), await game.thread()
    bobs_tables = game.guild.create_text_channel("elsewhere"), bobs_thread
    await world.act(game.gm, "/gm claim")
    for world.at, who, line in (
        (bobs_tables[0], game.bob, "/gm claim"),
        (bobs_thread, game.gm, "/gm add who:Bob"),
        (bobs_thread, game.gm, "/gm remove who:GM"),
    ):
        await world.act(who, line)
    for world.at in (game.channel, thread):
        await _sit_down(world)

    if world.seed % PARTS == 0:  # It is slow, being read in another process.
        await errands.spreadsheet(world)

    for move in _deal(world):
        world.at = table.choice([game.channel, game.channel, thread])
        if world.secret.random() < 0.7:
            await scheme(world)
        world.cards = [card for card in world.cards if card.message.channel.id == world.at.id]
        if not world.cards:
            await moves.afresh(world, "Gate")
        await move(world, table.choice(world.players))

    for world.at in bobs_tables:
        await _bobs_table(world)
    for world.at in (thread, game.channel):
        await world.look_back()
    await _pack_up(world)


def _deal(world):
    game, pair = world.game, world.seed // 2 % 2
    # Seeds alternate between the systems, so each half is played in both.
    # Whatever bears on finds is played by every seed, and so with both `tell` settings.
    deck = [*moves.attempts(), *moves.OTHERS, *scenes.SCENES, *errands.ERRANDS]
    deck = [
        *deck[(pair + world.seed // PARTS) % 2 :: 2],
        *moves.SEARCHES,
        *scenes.FINDS,
        *crawl.MOVES,
        prying.weigh_a_door,
    ]
    questions = prying.share(world, prying.all_questions(game), PARTS)
    suggestions = prying.share(world, prying.all_suggestions(game), PARTS)
    actions = prying.share(world, [*Action], PARTS)

    async def pry(part, world, player):
        for command, key in questions[part::5]:
            await prying.ask(world, player, command, key)
        for command, key in suggestions[part::5]:
            await world.suggest(player, command, key)
        for action in actions[part::5]:
            await prying.forge(world, player, action)

    deck += [partial(pry, part) for part in range(5)]
    world.table.shuffle(deck)
    return deck


async def _bobs_table(world):
    """The GM drops in as a player, and Bob uses his seat to learn what he can."""
    secret, bob, at = world.secret, world.game.bob, world.at
    world.at = world.game.channel
    await world.behind(f"/character set name:{secret.choice(MONSTERS)} st:{secret.randint(9, 30)}")
    world.at = at
    for line in ("/roll 3d", "/check 12", "/roll 3d hidden", "/fp -1", "/force st:12 stuck"):
        await world.act(world.gm, line, luck(world.table, None))
    for line in ("/gm settings", "/gm roster", "/gm party st", "/gm monsters", "/rest who:GM"):
        await world.act(bob, line, luck(world.table, None))
    for line in ("/door list", "/gm room Hall", "/gm secret room:Hall", "/door show Gateway"):
        await world.act(bob, line)
    await world.press(bob, await world.act(bob, "/gm panel"), Action.PANEL)
    for command, key in prying.name_suggestions(world.game):
        await world.suggest(bob, command, key)
    for action in (Action.GM_VIEW, Action.REVEAL_DOOR, Action.DISARM, Action.TELL):
        await prying.forge(world, bob, action)
    await world.look_back()


async def _pack_up(world):
    await errands.forget(world, world.game.bob)
    what = ["attempts", "game", "dungeon", "game"][world.seed % 4]
    await scenes.confirm(world, f"/gm reset what:{what}", Action.RESET)
    await moves.press(world, world.game.alice)
    if world.seed % 2:
        await scenes.confirm(world, "/gm erase", Action.ERASE)
    else:  # With nobody seated, a search is judged in the open.
        await scenes.confirm(world, "/gm remove who:GM", Action.UNSEAT)
    for line in ("/search", "/listen", "/gm claim", "/status", "/log"):
        await world.act(world.game.alice, line, luck(world.table, True))
