"""`.env` is read as it was meant, or refused by name."""

import os
from pathlib import Path

import pytest

from bot.errors import SetupError
from bot.host.config import Config

TOKEN = b"DISCORD_TOKEN=a.b.c"
ADDED = "CROWBAR_DATABASE=двери.db\r\n"
WINDOWS = r"C:\Users\tom\bots\rolls.db"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [each for each in os.environ if each.startswith(("CROWBAR_", "DISCORD_"))]:
        monkeypatch.delenv(name)

    def load(data):
        (tmp_path / ".env").write_bytes(data.encode() if isinstance(data, str) else data)
        return Config.load()

    return load


@pytest.mark.parametrize("start", [TOKEN, TOKEN + b"\r\n", b"\xef\xbb\xbf" + TOKEN + b"\n"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16"])
def test_a_line_added_by_powershell_is_refused_as_a_mixture(load, start, encoding):
    with pytest.raises(SetupError, match="mixes two encodings") as refusal:
        load(start + ADDED.encode(encoding))
    assert "a.b.c" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_one_encoding_throughout_is_read(load, encoding):
    config = load(f"{TOKEN.decode()}\r\n# ✓\r\n{ADDED}".encode(encoding))
    assert (config.token, config.database) == ("a.b.c", Path("двери.db"))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (WINDOWS, WINDOWS),
        (f"'{WINDOWS}'", WINDOWS),
        (f"“{WINDOWS}”", WINDOWS),
        (f"{WINDOWS}  # Mine", WINDOWS),
        (r'"C:\\Users\\tom\\bots\\rolls.db"', WINDOWS),
        (r"\\nas\new folder\rolls.db", r"\\nas\new folder\rolls.db"),
    ],
)
def test_a_windows_path(load, written, meant):
    assert load(f"CROWBAR_DATABASE={written}\r\n").database == Path(meant)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("# Mine\n\na.b.c\n", "Line 3 of"),
        ("set DISCORD_TOKEN=a.b.c", "Line 1 of"),
        ("DISCORD_TOKEN: a.b.c", "Line 1 of"),
        ('CROWBAR_LOG_LEVEL=INFO\nDISCORD_TOKEN="a.b.c\n', "Line 2 of"),
        (ADDED.encode("utf-16") + TOKEN + b"\n", "Line 2 of"),
        (TOKEN + b"\n" + ADDED.encode("utf-16-le") + b"CROWBAR_GUILD_ID=1\r\n", "save.* as UTF-8"),
        ("CROWBAR_DATABASE=é.db".encode("cp1252"), "not UTF-8"),
        ('$env:DISCORD_TOKEN="a.b.c"', "write DISCORD_TOKEN"),
        ("CROWBAR_DATABSE=rolls.db", "write CROWBAR_DATABASE"),
        ("CROWBAR_DATABASE=a\bc", "control character"),
        (f'CROWBAR_DATABASE="{WINDOWS}"', "without quotes"),
        (r'CROWBAR_DATABASE="\rolls.db"', "without quotes"),
        (r"CROWBAR_DATABASE='\\server\games\doors.db'", "without quotes"),
    ],
)
def test_what_cannot_be_read_is_refused_without_the_token(load, data, cause):
    with pytest.raises(SetupError, match=cause) as refusal:
        load(data)
    assert "a.b.c" not in str(refusal.value)


def test_other_programs_settings_are_left_alone(load):
    assert load(b"TZ\nDISCORD_TOKEN_2=x\nexport EDITOR='vi'\n" + TOKEN).token == "a.b.c"
