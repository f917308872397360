"""Reading DiscordChatExporter's files."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.exports import read_export
from model import InputError
from tests.hosting import heard, only_line

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
VENT = {"id": "10", "type": "GuildTextChat", "categoryId": "5", "category": "Support", "name": "vent"}

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def at(minutes):
    return (NOON + timedelta(minutes=minutes)).isoformat()


def message(id, content="hello", *, name="ana", is_bot=False, **fields):
    """Sent `id` minutes after noon."""
    author = {"id": "900" if is_bot else "1", "name": name, "isBot": is_bot}
    return {"id": str(id), "type": "Default", "timestamp": at(id), "content": content, "author": author} | fields


def thread(id, name="a title"):
    return {"id": str(id), "type": "GuildPublicThread", "categoryId": "10", "category": "vent", "name": name}


def document(*messages, channel=VENT, **fields):
    return {"guild": {"id": "2", "name": "lantern"}, "channel": channel, "messages": list(messages)} | fields


def write(folder, *documents):
    for number, one in enumerate(documents):
        (folder / f"vent [part {number}].json").write_text(json.dumps(one), encoding="utf-8")
    return folder


def test_an_old_export_is_read_without_the_fields_that_came_later(tmp_path):
    old = document(
        message(101, timestamp="2019-03-02T13:00:00.1234567+01:00"),
        message(102, reference={"messageId": "101"}),
        channel={"id": "10", "type": "GuildTextChat", "categoryId": "", "name": "vent"},
        dateRange={"after": None, "before": "2026-04-01T00:00:00"},
    )

    export = read_export(write(tmp_path, old))

    assert [(one.id, one.reply_to) for one in export.messages] == [(101, None), (102, 101)]
    assert export.messages[0].sent_at == datetime(2019, 3, 2, 12, 0, 0, 123456, UTC)
    assert (export.channel_names, export.ends_at) == ({10: "vent"}, None)


def test_a_new_export_tells_replies_from_forwards_and_system_messages(tmp_path):
    pointer = {"messageId": "101", "channelId": "10"}
    new = document(
        message(101, attachments=[{"id": "7"}], mentions=[{"id": "3", "name": "ben"}]),
        message(102, type="Reply", reference=pointer | {"type": "Default"}),
        message(103, "", reference=pointer | {"type": "Forward"}, forwardedMessage={"content": "passed on"}),
        message(104, "Started a thread.", type="ThreadCreated", reference=pointer),
        message(105, "", type="46", reference=pointer),
    )

    post, reply, forward = read_export(write(tmp_path, new)).messages

    assert (post.has_media, post.mentions, reply.reply_to) == (True, {3}, 101)
    assert (forward.is_forward, forward.text, forward.reply_to) == (True, "passed on", None)


def test_a_forum_posts_title_is_part_of_it(tmp_path):
    export = read_export(write(tmp_path, document(message(101, "the body"), channel=thread(101))))

    assert [(one.text, one.starts_forum_post) for one in export.messages] == [("a title\nthe body", True)]
    assert export.channel_names == {10: "vent"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("starter", [[], [message(101)]], ids=["missing", "repeated"])
def test_a_thread_joins_its_channel_whether_its_starter_is_missing_or_repeated(tmp_path, starter, order):
    files = [document(message(101)), document(*starter, message(102), channel=thread(101))]

    export = read_export(write(tmp_path, *files[::order]))

    found = [(one.id, one.channel_id, one.place_id, one.text) for one in export.messages]
    assert found == [(101, 10, 10, "hello"), (102, 10, 101, "hello")]


def test_bots_are_left_out_but_members_who_speak_through_one_are_people(tmp_path):
    greeter = message(101, author={"id": "8", "name": "Greeter", "isBot": True})
    personas = [message(102, name="Ash", is_bot=True), message(103, name="Birch", is_bot=True)]

    ash, birch = read_export(write(tmp_path, document(greeter, *personas))).messages

    assert ash.is_copy and ash.author_id != birch.author_id


@pytest.mark.parametrize(
    ("files", "end"),
    [
        ([document(message(101), exportedAt=at(500))], 500),
        ([document(message(101), exportedAt=at(500), dateRange={"after": None, "before": at(110)})], 110),
        ([document(message(101), exportedAt=at(110)), document(message(201), exportedAt=at(210))], 210),
    ],
)
def test_an_export_ends_where_its_knowledge_does(tmp_path, files, end):
    assert read_export(write(tmp_path, *files)).ends_at == NOON + timedelta(minutes=end)


def test_downloaded_media_and_hidden_files_are_passed_over(tmp_path):
    (tmp_path / "vent.json_Files").mkdir()
    for name in ("vent.json_Files/sticker.json", "._vent.json"):
        (tmp_path / name).write_text("{}")

    assert len(read_export(write(tmp_path, document(message(101)))).messages) == 1


@pytest.mark.parametrize(("name", "content"), [("vent.csv", "AuthorID,Author,Date"), ("vent.html", "<!DOCTYPE html>")])
def test_another_format_gets_one_sentence_on_exporting_json(tmp_path, name, content):
    (tmp_path / name).write_text(content)

    done = heard(tmp_path, "audit", name, "--json")

    assert "--format Json" in only_line(done.returncode, done.stderr)
    with pytest.raises(InputError, match="lacks the ids and replies"):
        read_export(tmp_path)


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ([], "holds no .json files"),
        ([document(), document(guild={"id": "3"})], "exports of 2 servers"),
        ([document(message(101, timestamp="2026-03-02T12:00:00"))], "messages.0.timestamp"),
        ([document(message(101, timestamp="9999-12-31T23:59:00-05:00"))], "messages.0.timestamp"),
        ([[message(101)]], "not a whole JSON export"),
    ],
)
def test_what_would_be_misread_is_refused_with_the_cause(tmp_path, files, problem):
    with pytest.raises(InputError, match=problem):
        read_export(write(tmp_path, *files))


@seeded
@given(st.lists(st.tuples(st.sets(st.integers(101, 120)), st.integers(-14 * 60, 14 * 60)), min_size=1, max_size=4))
def test_overlapping_parts_at_any_offsets_give_each_message_once_in_order(tmp_path_factory, parts):
    def shifted(id, offset):
        local = datetime.fromisoformat(at(id)).astimezone(timezone(timedelta(minutes=offset)))
        return message(id, timestamp=local.isoformat())

    files = [document(*(shifted(id, offset) for id in ids)) for ids, offset in parts]

    export = read_export(write(tmp_path_factory.mktemp("parts"), *files))

    expected = sorted({id for ids, _ in parts for id in ids})
    assert [(one.id, one.sent_at.isoformat()) for one in export.messages] == [(id, at(id)) for id in expected]


@seeded
@given(
    field=st.sampled_from([*message(101), "reference", "mentions", "embeds", "forwardedMessage", "attachments"]),
    value=st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(max_size=5),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "type", "content"]), inner),
        max_leaves=3,
    ),
)
def test_a_damaged_message_is_refused_or_spares_the_others(tmp_path_factory, field, value):
    folder = write(tmp_path_factory.mktemp("damaged"), document(message(101) | {field: value}, message(102, "whole")))

    with suppress(InputError):
        assert "whole" in [one.text for one in read_export(folder).messages]


@seeded
@given(st.data())
def test_an_export_that_was_cut_short_is_refused(tmp_path_factory, data):
    whole = json.dumps(document(message(101, "café"), message(102)), ensure_ascii=False).encode()
    path = tmp_path_factory.mktemp("cut") / "vent.json"
    path.write_bytes(whole[: data.draw(st.integers(0, len(whole) - 1))])

    with pytest.raises(InputError, match="--format Json"):
        read_export(path)
