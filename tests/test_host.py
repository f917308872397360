"""Starting the bot, and `heard doctor` and `heard backup`."""

import re
import shutil
import socket
import stat
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from discord import Permissions

from bot.errors import InputError
from bot.settings import Settings, load_settings
from tests.community import Community, Host
from tests.hosting import heard, only_line, query, run_to_end
from tests.loopback import Discord
from tests.loopback.members import User

EXAMPLE = Path(__file__).parents[1] / ".env.example"


@pytest.fixture
def fresh(tmp_path):
    """A host on which Heard has never run."""
    with Discord() as discord:
        yield Host(discord, tmp_path)


@pytest.fixture(scope="module")
def used_data(tmp_path_factory):
    with Discord() as discord, (host := Host(discord, tmp_path_factory.mktemp("used"))).bot:
        Community(host).set_up()
    return host.data


@pytest.fixture
def used(fresh, used_data):
    """A host with a server's data, on which Heard is not running."""
    shutil.copytree(used_data, fresh.data)
    return fresh


@pytest.fixture
def dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in Settings.model_fields:
        monkeypatch.delenv(f"HEARD_{name.upper()}", raising=False)
    return tmp_path / ".env"


@pytest.mark.parametrize(
    ("env", "fix"),
    [
        ({"HEARD_TOKEN": None}, "Set HEARD_TOKEN"),
        ({"HEARD_TOKEN": "“pasted with quotes”"}, "Set HEARD_TOKEN"),
        ({"HEARD_TOKEN": "wrong"}, "Discord refused the token"),
        ({"HEARD_TICK_SECONDS": "soon"}, "HEARD_TICK_SECONDS is not valid"),
        ({"HEARD_EXTRACTOR": "llm"}, "set HEARD_LLM_MODEL"),
        ({"HEARD_DATA_DIR": EXAMPLE}, "Cannot use"),
    ],
)
def test_a_bad_setting_gets_one_sentence(fresh, env, fix):
    assert fix in only_line(*run_to_end(fresh, "run", **env))


def test_the_intent_being_off_gets_one_sentence(fresh):
    fresh.discord.message_content = False

    assert "Turn on Message Content Intent" in only_line(*run_to_end(fresh, "run"))


def test_a_refusal_at_start_up_gets_one_sentence(fresh):
    fresh.discord.fail("PUT", "/commands", 403)

    assert "HTTP status 403" in only_line(*run_to_end(fresh, "run"))


def test_having_no_connection_gets_one_sentence(fresh):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"

        assert "cannot be reached" in only_line(*run_to_end(fresh, "run", LOOPBACK_API_URL=url))


def test_a_second_process_on_the_database_gets_one_sentence_and_the_first_runs_on(host, community):
    assert "Another Heard is using" in only_line(*run_to_end(host, "run"))
    assert "Heard is working" in community.admin.command("heard status", community.alerts).text


def test_a_newer_database_is_refused_and_left_untouched(used):
    query(used, "PRAGMA user_version = 999")
    before = (used.data / "heard.sqlite").read_bytes()

    assert "from a newer Heard" in only_line(*run_to_end(used, "run"))
    assert (used.data / "heard.sqlite").read_bytes() == before


def test_a_damaged_database_gets_one_sentence_and_makes_no_backup(used, tmp_path):
    (used.data / "heard.sqlite").write_bytes(b"not a database" * 100)

    assert "heard.sqlite" in only_line(*run_to_end(used, "run"))
    assert "heard.sqlite" in only_line(*run_to_end(used, "backup", "copy"))
    assert not (tmp_path / "copy").exists()


def test_a_lost_key_is_not_replaced(used):
    (used.data / "heard.key").unlink()

    assert "heard.key is missing" in only_line(*run_to_end(used, "run"))
    assert not (used.data / "heard.key").exists()


@pytest.mark.parametrize(("key", "problem"), [("abc", "is damaged"), ("ab" * 32, "is not this database's")])
def test_any_other_key_is_refused(used, key, problem):
    (used.data / "heard.key").write_text(key)

    assert problem in only_line(*run_to_end(used, "run"))


def test_another_bots_token_does_not_erase_the_servers_that_it_is_not_in(used):
    used.discord.user = User(used.discord.user.id + 1, "Heard for testing", bot=True)

    assert "not from the bot that this database belongs to" in only_line(*run_to_end(used, "run"))
    assert len(query(used, "SELECT * FROM guilds")) == 1


def test_the_data_are_for_the_operators_eyes_only(used_data):
    paths = (used_data, used_data / "heard.sqlite", used_data / "heard.key")

    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]


def test_it_starts_from_a_dotenv_saved_on_windows_and_stops_cleanly(fresh, tmp_path):
    lines = [f'HEARD_TOKEN = "Bot {fresh.discord.token}"', "HEARD_CONTACT=Zoë", "HEARD_KEY_FILE=keys/k", "EDITOR=vi"]
    (tmp_path / ".env").write_text("\r\n".join(lines), encoding="utf-8-sig")
    fresh.bot.env["HEARD_TOKEN"] = None

    with fresh.bot:
        community = Community(fresh)
        assert "Zoë" in community.ana.command("privacy", community.vent).text
        assert fresh.bot.stop() == 0
    assert (tmp_path / "keys/k").exists() and not (fresh.data / "heard.key").exists()


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"HEARD_DATADIR=/srv/heard", "HEARD_DATADIR in .env is not a setting: the nearest is HEARD_DATA_DIR"),
        ("HEARD_TOKEN=abc".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_dotenv_that_would_be_misread_is_refused(dotenv, content, problem):
    dotenv.write_bytes(content)

    with pytest.raises(InputError, match=problem):
        load_settings()


def test_the_example_dotenv_gives_every_setting_with_its_default(dotenv):
    defaults = load_settings()
    lines = re.findall(r"^#? ?(HEARD_\w+=.*)", EXAMPLE.read_text(encoding="utf-8"), re.MULTILINE)
    dotenv.write_text("\n".join(lines), encoding="utf-8")

    assert {line.partition("=")[0] for line in lines} == {f"HEARD_{name.upper()}" for name in Settings.model_fields}
    assert load_settings() == defaults


def test_doctor_prints_an_invite_link_with_the_least_permissions(fresh):
    fresh.discord.message_content = False

    code, output = run_to_end(fresh, "doctor")

    link = parse_qs(urlsplit(re.search(r"Invite link: (\S+)", output)[1]).query)
    granted = {name for name, is_set in Permissions(int(link["permissions"][0])) if is_set}
    assert granted == {"read_messages", "read_message_history", "send_messages", "embed_links", "attach_files"}
    assert link["client_id"] == [str(fresh.discord.user.id)]
    assert code == 1 and "Message Content Intent" in output and "in no server yet" in output
    assert not fresh.data.exists()


def test_doctor_runs_beside_the_bot_and_names_what_is_wrong(host, community):
    code, output = run_to_end(host, "doctor")
    assert code == 0 and "OK: lantern" in output

    community.vent.set_permissions(community.guild.me, read_message_history=False)
    community.reports.set_permissions(community.guild.add_role("Member"), view_channel=True)
    code, output = run_to_end(host, "doctor")

    assert code == 1
    assert "lantern: Heard needs Read Message History in #vent." in output
    assert "#reports can be read by @Member" in output


@pytest.mark.parametrize(("env", "fix"), [({"HEARD_TOKEN": "wrong"}, "refused"), ({"HEARD_KEY_FILE": "k"}, "missing")])
def test_doctor_finds_what_would_stop_the_bot_from_starting(used, env, fix):
    code, output = run_to_end(used, "doctor", **env)

    assert code == 1 and fix in output.splitlines()[-1] and "Traceback" not in output


def test_doctor_does_not_pass_a_server_that_it_could_not_check(host, community):
    community.reports.set_permissions(community.mod, view_channel=True)
    community.bot.stop()
    community.discord.fail("GET", f"/members/{community.mod.id}", 503)

    code, output = run_to_end(host, "doctor")

    assert code == 1 and "HTTP status 503" in output.splitlines()[-1]


def test_a_backup_of_a_running_bot_can_be_restored_with_the_key(host, community, tmp_path):
    community.ana.click(community.ana.command("privacy", community.vent), "Opt out and erase")
    restored = Host(host.discord, tmp_path, {"HEARD_KEY_FILE": host.data / "heard.key"})
    restored.data.mkdir()

    code, output = run_to_end(host, "backup", str(restored.data / "heard.sqlite"))

    assert code == 0 and "heard.key" in output
    host.bot.stop()
    with restored.bot:
        assert "you have opted out" in community.ana.command("privacy", community.vent).text


def test_a_backup_overwrites_nothing_and_needs_a_database(used, tmp_path):
    (tmp_path / "copy").write_text("precious")

    assert "exists already" in heard(tmp_path, "backup", "copy").stderr
    assert (tmp_path / "copy").read_text() == "precious"
    assert "no database" in heard(tmp_path, "backup", "new", env={"HEARD_DATA_DIR": "elsewhere"}).stderr


def test_help_loads_no_heavy_library(tmp_path):
    done = heard(tmp_path, "--help", env={"PYTHONPROFILEIMPORTTIME": 1})

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "doctor" in done.stdout and "typer" in imported
    assert not imported & {"discord", "numpy", "onnxruntime", "pydantic", "matplotlib", "openai", "torch"}
