import asyncio
import base64
import json
from datetime import UTC, datetime

import aiohttp
import pytest
from yarl import URL

from bot.demo.driver import TABLE
from bot.demo.server import FOR_PLAYERS, FOR_THE_GM, serve, suggest
from bot.errors import SetupError
from tests.game import HEAVY
from tests.sheets.samples import sheet


@pytest.fixture
async def client(address):
    async with aiohttp.ClientSession(address, headers={"Origin": address.rstrip("/")}) as client:
        yield client


async def typed(client, line, who="alice", place=TABLE, **more):
    body = {"who": who, "place": place, "line": line, **more}
    return await (await client.post("/type", json=body)).json()


async def seen(client):
    async with client.ws_connect("/news") as news:
        people = (await news.receive_json())["people"]
    return {who: each["places"] for who, each in people.items()}


async def test_only_its_own_page_is_answered(game, address, client):
    before = game.dump()
    body = {"who": "alice", "place": TABLE, "line": HEAVY}
    for headers in (
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
    ):
        assert (await client.post("/type", json=body, headers=headers)).status == 403
        assert (await client.get("/news", headers=headers)).status == 403
    async with aiohttp.ClientSession() as no_origin:
        assert (await no_origin.post(f"{address}type", json=body)).status == 403
        page = await no_origin.get(address)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert URL(address).host == "127.0.0.1"
    assert game.dump() == before


async def test_a_bad_request_changes_nothing(game, client):
    before = game.dump()
    alice = {"who": "alice", "place": TABLE}
    for path, body, status in [
        ("/type", "not an object", 400),
        ("/type", alice | {"line": "/character import", "file": ["a.gcs", "!"]}, 400),
        ("/type", {"who": "alice", "place": "gm-only", "line": HEAVY}, 404),
        ("/press", alice | {"message": "1" * 5000, "button": "x"}, 400),
    ]:
        assert (await client.post(path, json=body)).status == status
    for path, body, cause in [
        ("/press", {"message": "1", "button": "x"}, "gone"),
        ("/submit", {"form": 0, "answers": {}}, "no longer open"),
        ("/type", {"line": ""}, "only commands"),
    ]:
        assert cause in (await (await client.post(path, json=alice | body)).json())["mistake"]
    assert (await client.get(URL("/..%2Fserver.py", encoded=True))).status == 404
    assert game.dump() == before


async def test_the_page_sends_files_and_never_names_one_on_disk(client, tmp_path):
    (path := tmp_path / "hero.gcs").write_text(json.dumps(sheet()))
    assert (await typed(client, f"/character import file:{path}"))["needsFile"]
    assert "Hero" not in str(await seen(client))
    upload = [path.name, base64.b64encode(path.read_bytes()).decode()]
    assert "not sent" in (await typed(client, "/roll 3d6", file=upload))["warning"]
    assert not (await typed(client, "/character import", file=upload))["warning"]
    assert "Hero" in str((await seen(client))["alice"])


@pytest.mark.parametrize(
    ("setting", "place"), [("dm", "dm"), ("channel channel: #gm-only", "gm-only")]
)
async def test_a_secret_reaches_the_gm_alone(client, setting, place):
    await typed(client, f"GM> /gm settings delivery:{setting}")
    await typed(client, "/roll 2d1+775 hidden")
    people = await seen(client)
    drawn = {
        (who, where): str([message["embeds"] for message in messages])
        for who, places in people.items()
        for where, messages in places.items()
    }
    assert [spot for spot, text in drawn.items() if "777" in text] == [("gm", place)]
    assert (await typed(client, "[Reveal]", "gm"))["place"] == place
    assert "777" in str((await seen(client))["bob"][TABLE][-1]["embeds"])


async def test_a_paste_is_split_as_a_paste(client):
    def pasted(line):
        return typed(client, line, pasted=True)

    assert "as chat" in (await pasted("/roll d20 hidden"))["mistake"]
    assert "without its dice" in (await pasted("/roll hidden:yes"))["mistake"]
    assert "as chat" in (await typed(client, "paste /roll d20 hidden"))["mistake"]
    assert (await pasted("Alice> /roll d20 hidden"))["reply"]
    await pasted(HEAVY)
    assert "8 (25.9%)" in str((await seen(client))["alice"][TABLE][-1]["embeds"])


async def test_a_private_file_is_not_served_as_someone_elses(client):
    await typed(client, HEAVY)
    await typed(client, "/log export:yes", "gm")
    (file,) = (await seen(client))["gm"][TABLE][-1]["files"]
    assert "Alice" in await (await client.get(file["url"])).text()
    assert (await client.get(file["url"].replace("/gm/", "/bob/"))).status == 404


async def test_a_port_in_use_is_named(driver, address):
    port = URL(address).port
    with pytest.raises(SetupError, match=f"on port {port}"):
        async with serve(driver, port):
            pass


async def test_every_line_to_try_gets_a_card(game):
    await game.type(game.gm, "/gm claim")
    for who, tries in ((game.alice, FOR_PLAYERS), (game.gm, FOR_THE_GM)):
        for each in tries:
            answer = await game.type(who, each.line)
            assert answer.title, answer


async def test_the_example_is_imported_by_the_gm(game, driver):
    alice = driver.viewers(game.alice)[TABLE]
    assert (await driver.type(alice, "Example")).viewer.person is game.gm
    assert game.table.read("/door import file:example")[1]["file"][0] == "example.csv"


async def test_suggestions_follow_the_line(game, driver):
    async def lines(who, line):
        return [each.line for each in await suggest(driver, driver.viewers(who)[TABLE], line)]

    await game.type(game.gm, "/door add name:Crypt lock:heavy")
    assert await lines(game.alice, "") == [f"/{name} " for name in game.table.commands]
    for line, first in [
        ("for", "/force "),
        ("/door sh", "/door show "),
        ("/claim", "/gm claim "),
        ("/door edit Cr", "/door edit Crypt "),
        ("/door reset Cr", "/door reset Crypt "),
        ("/gm add @Al", "/gm add alice "),
    ]:
        assert (await lines(game.gm, line))[0] == first
    assert await lines(game.gm, "/force st:20 lo") == []
    (hint,) = await suggest(driver, driver.viewers(game.gm)[TABLE], "/search ")
    assert (hint.label, hint.hint) == ("line", "Such as the north wall")
    assert "/door reset Crypt " not in await lines(game.alice, "/door reset Cr")


async def test_the_exported_log_has_the_real_time(client):
    before = datetime.now(UTC).replace(microsecond=0)
    await typed(client, HEAVY)
    await typed(client, "/log export:yes")
    (file,) = (await seen(client))["alice"][TABLE][-1]["files"]
    last_row = (await (await client.get(file["url"])).text()).splitlines()[-1]
    assert before <= datetime.fromisoformat(last_row.split(",")[0]) <= datetime.now(UTC)


async def test_the_news_of_a_hidden_roll_has_the_panel_as_it_is_after_it(client):
    await typed(client, "GM> /gm panel")
    async with asyncio.timeout(60), client.ws_connect("/news") as news:
        await news.receive_json()
        await typed(client, "/roll 2d1+775 hidden")
        people = (await news.receive_json())["people"]
    (panel,) = (each for each in people["gm"]["places"][TABLE] if "777" in str(each["embeds"]))
    assert (panel["edited"], panel["private"]) == (True, True)
