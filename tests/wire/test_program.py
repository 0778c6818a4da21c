"""Starting, failing to start, and the host's commands."""

import asyncio
import os
import re
import shutil
import socket
import sqlite3
import ssl
import subprocess
import sys
from contextlib import closing

import pytest

from tests.wire.payloads import APPLICATION, command
from tests.wire.stand_in import (
    TOKEN,
    complaint,
    environment,
    launcher,
    run,
    running,
    stand_in,
    until,
)

pytestmark = pytest.mark.sampled(every=9)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"DISCORD_TOKEN": ""}, "crowbar demo"),
        ({"DISCORD_TOKEN": "wrong"}, "refused DISCORD_TOKEN"),
        ({"DISCORD_TOKEN": "two\nlines"}, "stray characters"),
        ({"CROWBAR_DATABASE": "a-file/crowbar.sqlite3"}, "Cannot use the database"),
        ({"CROWBAR_DATABASE": "a-file"}, "not a database"),
        ({"CROWBAR_GUILD_ID": "my server"}, "CROWBAR_GUILD_ID"),
        ({"CROWBAR_LOG_LEVEL": "loud"}, "CROWBAR_LOG_LEVEL"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_setting_is_one_sentence(discord, tmp_path, settings, cause):
    (tmp_path / "a-file").write_text("A shopping list, long enough to be no database. " * 9)
    done = await run(discord.port, tmp_path, **settings)
    assert (done.returncode, cause in complaint(done)) == (2, True)


async def test_no_network_is_one_sentence(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = await run(deaf.getsockname()[1], tmp_path)
    assert (done.returncode, "Cannot reach Discord" in complaint(done)) == (1, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_settings_come_from_the_environment_then_the_file(discord, tmp_path, encoding):
    text = f'DISCORD_TOKEN="{TOKEN}"\r\nCROWBAR_DATABASE=ignored\r\nCROWBAR_LOG_LEVEL=debug\r\n'
    (tmp_path / ".env").write_bytes(text.encode(encoding))
    async with running(discord, tmp_path, DISCORD_TOKEN="") as process:
        await discord.ask(command("gm claim"))
        await discord.ask(command("door add", {"name": "Oubliette lock:vault"}))
    assert f"authorize?client_id={APPLICATION}" in process.log
    assert not [secret for secret in (TOKEN, "token-", "Oubliette") if secret in process.log]
    assert not (tmp_path / "ignored").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
async def test_a_second_ctrl_c_at_the_last_moment_is_ignored(discord, tmp_path):
    async with running(discord, tmp_path, "tests.wire.interrupted") as process:
        process.child.terminate()
        assert await process.ended() == 0
    assert process.log.endswith("Stopped.\n")


async def prompted(terminal):
    screen = b""
    while b"Token: " not in screen:
        screen += await asyncio.to_thread(os.read, terminal, 4096)
    return screen


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
async def test_a_first_run_asks_for_the_token_and_keeps_it_private(discord, tmp_path):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=\nCROWBAR_LOG_LEVEL=INFO\n", "utf-16")
    ours, theirs = os.openpty()
    child = subprocess.Popen(
        launcher(discord.port),
        cwd=tmp_path,
        env=environment(tmp_path, DISCORD_TOKEN=""),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    )
    os.close(theirs)
    try:
        await prompted(ours)
        os.write(ours, f"{TOKEN}\n".encode())
        await until(lambda: discord.logins)
        assert TOKEN.encode() not in os.read(ours, 4096)
    finally:
        child.kill()
        child.wait()
        os.close(ours)
    assert (tmp_path / ".env").read_text() == f"DISCORD_TOKEN={TOKEN}\nCROWBAR_LOG_LEVEL=INFO\n"
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600


async def test_a_backup_taken_while_running_restores(discord, tmp_path):
    restored = tmp_path / "restored"
    restored.mkdir()
    async with running(discord, tmp_path):
        await discord.ask(command("fp", {"change": "-3"}))
        assert (await run(discord.port, tmp_path, "backup", "copy.sqlite3")).returncode == 0
        await discord.ask(command("fp", {"change": "-4"}))
        assert "exists" in complaint(await run(discord.port, tmp_path, "backup", "copy.sqlite3"))
    shutil.copy(tmp_path / "copy.sqlite3", restored / "crowbar.sqlite3")
    assert "sound, format" in (await run(discord.port, restored, "check")).stdout
    async with running(discord, restored):
        card = await discord.ask(command("fp", {"change": "-1"}))
    assert "4 FP spent" in card["embeds"][0]["description"]


async def test_check_connects_to_nothing_and_makes_nothing(discord, tmp_path):
    done = await run(discord.port, tmp_path, "check", DISCORD_TOKEN="wrong")
    assert (done.returncode, "not made yet" in done.stdout, list(tmp_path.iterdir())) == (
        0,
        True,
        [],
    )
    assert (await run(discord.port, tmp_path, "check", DISCORD_TOKEN="")).returncode == 2
    assert "no database" in complaint(await run(discord.port, tmp_path, "backup", "copy"))
    with closing(sqlite3.connect(tmp_path / "crowbar.sqlite3")) as connection:
        connection.execute("PRAGMA user_version=999")
    assert "newer" in complaint(await run(discord.port, tmp_path, "check"))


async def test_a_path_that_the_console_cannot_spell_is_still_printed(discord, tmp_path):
    done = await run(
        discord.port, tmp_path, "check", CROWBAR_DATABASE="двери.db", PYTHONIOENCODING="cp1252"
    )
    assert (done.returncode, "not made yet" in done.stdout) == (0, True)


@pytest.mark.skipif(not shutil.which("openssl") or sys.platform != "linux", reason="needs OpenSSL")
@pytest.mark.parametrize("python_has_roots", [True, False])
async def test_an_untrusted_certificate_is_named(tmp_path, python_has_roots):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=stand-in -days 1"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    settings = {"STAND_IN_SCHEME": "https", "DISCORD_TOKEN": "wrong"}
    if not python_has_roots:  # As on macOS, so that truststore does the checking.
        settings |= {"SSL_CERT_FILE": "missing", "SSL_CERT_DIR": "missing"}
    async with stand_in(tls) as discord:
        done = await run(discord.port, tmp_path, **settings)
        assert re.search(r"does not trust the certificate .*self.signed", complaint(done))
        done = await run(discord.port, tmp_path, **settings | {"SSL_CERT_FILE": str(certificate)})
        assert "refused DISCORD_TOKEN" in complaint(done)
        if not python_has_roots:
            (empty := tmp_path / "certs").mkdir()
            settings |= {"SSL_CERT_DIR": str(empty), "SYSTEM_BUNDLE": str(certificate)}
            done = await run(discord.port, tmp_path, module="tests.wire.system_bundle", **settings)
            assert "refused DISCORD_TOKEN" in complaint(done), "an empty capath hid the bundle"
