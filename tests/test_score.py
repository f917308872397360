"""`heard score`, and the files that it reads."""

import csv
import json
import shutil

import pytest

from bot.batch import read_pairs
from model import InputError
from model.weights import SHIPPED
from tests.hosting import heard, only_line

POST = "I failed my exam and I feel awful. What should I do?"
REPLY = '😢 I\'m so sorry, that really hurts.\nEmail your tutor today, and ask about a "resit".'
LEVELS = ["weak", "moderate", "strong"]
FILLER = "The bus was late and then it rained on the way to the shop. "
LONG = (FILLER * 66)[:3930] + ". I'm so sorry you are going through this, that sounds really painful."


def scored(folder, *args, **options):
    done = heard(folder, "score", *args, "--json", **options)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def refusal(folder, *args, **options):
    done = heard(folder, "score", *args, **options)
    assert done.stdout == ""
    return only_line(done.returncode, done.stderr)


@pytest.fixture(scope="module")
def rows():
    return [
        {"id": 7, "post": POST, "reply": REPLY, "other": [1]},
        {"post": "", "comment": "lol"},
        {"id": "long", "post": LONG, "reply": LONG},
        {"id": "empty", "post": POST, "reply": ""},
    ]


@pytest.fixture(scope="module")
def results(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("score")
    (folder / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return scored(folder, "pairs.jsonl")


def test_each_row_gets_one_line_of_the_documented_json_in_order(rows, results):
    assert [result["id"] for result in results] == ["7", "2", "long", "empty"]
    for row, result in zip(rows, results, strict=True):
        for grade in (result["informational"], result["emotional"]):
            chances = grade["probabilities"]
            assert len(chances) == 3 and sum(chances) == pytest.approx(1, abs=0.001)
            assert grade["level"] == LEVELS[chances.index(max(chances))]
        for quote in result["evidence"]:
            assert quote["text"] == row.get("reply", row.get("comment"))[quote["start"] : quote["end"]]
            assert quote["cues"]
        assert result["reply_sentiment"] in range(-2, 3) and result["post"]["sentiment"] in range(-2, 3)
        assert result["post"]["need"] in ("none", "emotional", "informational", "both")
        assert result["post"]["risk"] == "none"
    assert any("empathy" in quote["cues"] and "so sorry" in quote["text"] for quote in results[0]["evidence"])


def test_the_last_sentence_of_a_4000_character_reply_is_read(results):
    assert len(LONG) == 4000
    assert any(quote["end"] == 4000 and "empathy" in quote["cues"] for quote in results[2]["evidence"])


def test_a_csv_scores_as_the_same_rows_in_json_lines_do(tmp_path, rows, results):
    with (tmp_path / "pairs.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [("id", "post", "comment"), *((r.get("id"), r["post"], r.get("reply", r.get("comment"))) for r in rows)]
        )

    assert scored(tmp_path, "pairs.csv") == results


def test_a_pipe_is_read_like_a_file(tmp_path, rows, results):
    assert scored(tmp_path, "/dev/stdin", stdin=json.dumps(rows[0])) == results[:1]


def test_a_post_alone_is_judged_as_it_is_beside_a_reply(tmp_path, results):
    assert scored(tmp_path, "--post", POST) == [{"id": "1", "post": results[0]["post"]}]
    assert results[0]["post"]["need"] != "none"


def test_the_verdict_shows_levels_and_evidence_and_no_control_codes(tmp_path, results):
    shown = heard(tmp_path, "score", "--post", POST + " \x1b[2J[bold]", "--reply", REPLY).stdout

    lines = {line.split()[0]: line for line in shown.splitlines()}
    assert lines["Emotional"].split()[2] == results[0]["emotional"]["level"]
    assert results[0]["evidence"][0]["text"] in lines["Evidence"]
    assert "empathy" in shown and "[bold]" in shown and "\x1b" not in shown


def test_a_bad_row_is_reported_before_anything_is_printed(tmp_path, rows):
    (tmp_path / "pairs.jsonl").write_text(json.dumps(rows[1]) + '\n{"post": "hi"}')

    assert "line 2: there is no `reply`" in refusal(tmp_path, "pairs.jsonl", "--json")


@pytest.mark.parametrize("args", [(), ("pairs.csv", "--reply", "hi")])
def test_it_takes_a_file_or_text_but_not_both(tmp_path, args):
    assert "Give either a FILE" in refusal(tmp_path, *args)


def test_heard_model_in_dotenv_names_a_folder(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "my model")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["levels"]["emotional"]["shift"] = [0, 0, 100]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (tmp_path / ".env").write_text("HEARD_MODEL=my model")

    assert scored(tmp_path, "--reply", "lol")[0]["emotional"]["level"] == "strong"


@pytest.mark.parametrize(
    ("name", "problem"),
    [("./absent", "neither a folder"), ("nobody/absent", "neither a folder"), (".", "not a Heard model")],
)
def test_a_wrong_heard_model_gets_one_sentence(tmp_path, name, problem):
    assert problem in refusal(tmp_path, "--reply", "hi", env={"HEARD_MODEL": name, "HF_HOME": tmp_path / "hub"})


@pytest.mark.parametrize(
    "content",
    [
        'id,post,reply\r\n1,"sad, so sad",hug\r\n',
        '\ufeff"ID";"Post";"Comment"\n1;sad, so sad;hug',
        "reply\tnote\tpost\nhug\t\tsad, so sad\n",
        'id, post, reply\n1, "sad, so sad", hug\n',
        'My pairs,,\n,,\npost,reply,\n\n"sad, so sad",hug,\n,,\npost,reply,\n',
        '\n{"Post": "sad, so sad", "reply": "hug", "comment": "a note"}\r\n\n',
    ],
)
def test_a_file_is_read_however_a_spreadsheet_saved_it(tmp_path, content):
    (tmp_path / "pairs").write_bytes(content.encode())

    assert list(read_pairs(tmp_path / "pairs")) == [("1", "sad, so sad", "hug")]


def test_a_replys_own_spaces_and_line_breaks_are_kept_because_offsets_count_them(tmp_path):
    (tmp_path / "pairs.csv").write_bytes(b'post,reply\n, a \n,"a\r\nb"')

    assert [pair.reply for pair in read_pairs(tmp_path / "pairs.csv")] == [" a ", "a\r\nb"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "is empty"),
        (b"question,answer\na,b", "no header row"),
        (b"post,reply,reply\na,b,c", "more than one `reply`"),
        (b"post,reply\nsad, so sad,hug", "line 2: 3 cells under 2 headings"),
        (b'post,reply\nsad,"hug', "not valid CSV"),
        ("post,reply\nsad,café".encode("cp1252"), "not UTF-8"),
        (b'{"post": "a",\n "reply": "b"}', "line 1: not a JSON object"),
        (b'{"reply": ["a", "b"]}', "`reply` must be text"),
        pytest.param(b'{"reply": "%s"}' % (b"a" * 200_001), "over the limit of 200,000", id="too long"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_the_cause(tmp_path, content, problem):
    (tmp_path / "pairs").write_bytes(content)

    with pytest.raises(InputError, match=problem):
        list(read_pairs(tmp_path / "pairs"))
