import csv
import datetime
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fol_nli.files import json_rows, table

CLEAN = "n,premise,hypothesis\n1,all dog bark,some dog bark\n2,some dog bark,no dog bark\n"
RECORDS = list(csv.DictReader(io.StringIO(CLEAN)))
LABELS = ["forward_entailment", "negation"]

VARIANTS = {
    "clean.csv": CLEAN.encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "crlf.csv": CLEAN.replace("\n", "\r\n").encode(),
    "cr.csv": CLEAN.replace("\n", "\r").encode(),
    "utf16.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf16-no-bom.csv": CLEAN.encode("utf-16-le"),
    "semicolons.csv": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "upper.csv": CLEAN.upper().encode(),
    "spaces.csv": CLEAN.replace(",", " , ").replace("dog", " dog\xa0").encode(),
    "quoted.csv": "".join(", ".join(f'"{c}"' for c in line.split(",")) + "\n" for line in CLEAN.splitlines()).encode(),
    "empty-rows.csv": CLEAN.replace("\n", "\n\n,,\n").encode(),
    "title.csv": ("My premise list, 2024\n\n" + CLEAN).encode(),
    "aliases.tsv": CLEAN.replace(",", "\t")
    .replace("premise", "Sentence 1")
    .replace("hypothesis", "sentence_2")
    .encode(),
    "array.json": json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
    "lines.json": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-16"),
}


@pytest.fixture
def label(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, content, *options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("label", name, *options)

    return run


@pytest.mark.parametrize("name", VARIANTS)
def test_files_as_people_save_them(label, tmp_path, name):
    assert label(name, VARIANTS[name], "--out", "out.json").status == 0
    written = [list(row.values()) for row in json.loads((tmp_path / "out.json").read_text())]
    assert [(row[0].strip(), row[-1]) for row in written] == list(zip("12", LABELS, strict=True))


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl", "parquet"])
@pytest.mark.parametrize("style", ["name", "symbol", "id"])
def test_what_we_write_verifies(label, cli, ending, style):
    content = CLEAN + "3,all dog bark,no dog not bark\n"
    assert label("in.csv", content, "--out", f"out.{ending}", "--style", style).status == 0
    outcome = cli("verify", f"out.{ending}", "--json")
    assert (outcome.status, json.loads(outcome.out)["targets"][0]["counts"]["confirmed"]) == (0, 3)


def test_an_existing_label_stays_with_the_exact_one_beside_it(label):
    outcome = label("in.txt", "% from the release\n#\t ( ( all dog ) bark ) \t some dog bark\n")
    assert outcome.out.splitlines() == [
        "label\texact_label\tpremise\thypothesis",
        "#\tforward_entailment\t( ( all dog ) bark ) \tsome dog bark",
    ]


def test_text_stays_text_in_a_spreadsheet(label):
    notes = ["=1+1", "@SUM(A1)", "+x", "-2+3", "-1.5", 'a "b",\nc', "007"]
    records = [{"=note": note, "premise": "all dog bark", "hypothesis": "all dog bark"} for note in notes]
    label("in.json", json.dumps(records), "--out", "out.csv", "--style", "symbol")
    with open("out.csv", newline="") as file:
        header, *written = csv.reader(file)
    assert header[0] == "'=note"
    assert [row[0] for row in written] == ["'=1+1", "'@SUM(A1)", "'+x", "'-2+3", "-1.5", 'a "b",\nc', "007"]
    assert {row[-1] for row in written} == {"'="}


def test_other_columns_keep_their_types_and_order(cli, label, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", 1)
    extra = {"when": [datetime.date(2020, 1, 2), None], "tags": [["a"], []], "small": pa.array([1, 2], pa.int8())}
    given = pa.table({**extra, "a": ["all dog bark", "some dog bark"], "b": ["some dog bark", "no dog bark"]})
    pq.write_table(given, tmp_path / "in.parquet")
    cli("label", "in.parquet", "--out", "in.parquet", "--premise-column", "a", "--hypothesis-column", "b")
    assert pq.read_table("in.parquet").equals(given.append_column("label", pa.array(LABELS)))

    uneven = [RECORDS[0] | {"x": None}, RECORDS[1] | {"y": {"deep": [1.5]}}]
    outcome = label("in.jsonl", "\n".join(map(json.dumps, uneven)), "--out", "out.parquet")
    assert (outcome.status, pq.read_table("out.parquet")["y"].to_pylist()) == (0, [None, {"deep": [1.5]}])
    again = [json.loads(line) for line in cli("label", "in.jsonl").out.splitlines()]
    assert again == [row | {"label": name} for row, name in zip(uneven, LABELS, strict=True)]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (
            "a.csv",
            CLEAN + '"two\nlines",all dog bark,no dog bark\n4,all dgo bark,no dog bark\n',
            "line 6: Unknown word 'dgo'",
        ),
        ("a.csv", CLEAN + "3,all dog bark\n", "line 4: The sentence ends"),
        ("a.csv", CLEAN + "3,all dog bark,no dog bark,extra\n", "line 4: it has 4 fields"),
        ("a.csv", CLEAN + '"3,all dog bark,no dog bark\n4,all dog bark,no dog bark\n', "line 4: its double quotes"),
        ("a.csv", (CLEAN + "é,all dog bark,no dog bark\n").encode("cp1252"), "line 4: this is not utf-8"),
        ("a.csv", CLEAN + f"3,{'(' * 100_000},no dog bark\n", "line 4: The sentence has 100,000 characters"),
        ("a.csv", CLEAN + "x" * 5_000_000, "line 4: it is longer than the limit"),
        ("a.csv", CLEAN.replace("n,", "sentence1,", 1), "'sentence1' and 'premise' could each be the premise"),
        ("a.csv", CLEAN.replace("hypothesis", "other"), "no hypothesis column"),
        ("a.csv", CLEAN.replace("n,", "exact_label,", 1), "--out-column"),
        ("a.csv", "\n\n", "is empty"),
        ("a.xlsx", b"PK\x03\x04...", "workbook"),
        ("a.parquet", b"PAR1...", "not a whole parquet file"),
        (
            "a.json",
            json.dumps([RECORDS[0], {"premise": 3, "hypothesis": "no dog bark"}], indent=1),
            "line 7: A sentence must be text",
        ),
        ("a.json", json.dumps(RECORDS, indent=1)[:-1], "line 12: not valid JSON"),
        ("a.json", "[" * 100_000, "nests too deeply"),
        ("a.jsonl", "// notes\n" + json.dumps(RECORDS[0]), "line 1: not valid JSON"),
        ("a.json", "[1]", "not an object"),
        (
            "a.jsonl",
            json.dumps(RECORDS[0]) + '\n{"premise": "a", "premise": "b"}',
            "line 2: not valid JSON (the key 'premise'",
        ),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_is_named_and_nothing_is_written(label, tmp_path, name, content, said):
    (tmp_path / "out.csv").write_text("earlier work")
    for options in (["--out", "out.csv"], []):
        outcome = label(name, content, *options)
        assert (outcome.status, outcome.out) == (2, "")
        assert said in outcome.err
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "earlier work"


def test_keep_going_keeps_bad_rows_and_says_so(label):
    outcome = label("in.csv", CLEAN.replace("all dog", "all dgo"), "--keep-going")
    assert outcome.status == 1
    assert [line.rpartition(",")[2] for line in outcome.out.splitlines()] == ["label", "", "negation"]
    assert "line 2: Unknown word" in outcome.err


def test_a_named_encoding(label):
    assert "é," in label("in.csv", CLEAN.replace("1,", "é,").encode("cp1252"), "--encoding", "cp1252").out


def test_a_json_array_is_read_across_windows(label, monkeypatch):
    monkeypatch.setattr(json_rows, "MAX_ROW_LENGTH", 100)
    outcome = label("in.json", json.dumps(RECORDS * 50, indent=1))
    assert [row["label"] for row in json.loads(outcome.out)] == LABELS * 50
