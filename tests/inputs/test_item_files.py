import csv
import io
import json
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.inputs.study.study_file import load_study
from panelist.inputs.tables.table_file import TableFile
from panelist.schemas.errors import InputError
from panelist.schemas.protocol import hash_of, protocol_of
from support.studies import benchmark, survey, write_study

HEADER = ["id", "text", "axis", "direction", "anchor", "topic"]
ROWS = [
    ["007", "Cafés, bars; and “pubs” close early.", "tax", 1, True, "night"],
    ["NA", 'Two lines:\nthe second says "no".', "tax", -1, False, ""],
]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
            if row and row[0] == 7:
                sheet.cell(sheet.max_row, 1).number_format = "000"
    book.save(content)
    return content.getvalue()


def load(folder, content, name="items.csv", base=survey, **source):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    groups = {"axes": None, "areas": None}
    return load_study(write_study(folder, base(items={"file": name, **source}, **groups)))


CLEAN = delimited()
SAVED = {
    "clean.csv": CLEAN,
    "bom-crlf.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "windows.csv": CLEAN.encode("cp1252"),
    "unicode.txt": delimited(delimiter="\t").encode("utf-16"),
    "unmarked.tsv": delimited(delimiter="\t").encode("utf-16-be"),
    "semicolons.csv": "sep=;\n" + delimited(delimiter=";"),
    "title.csv": "Items, second draft,,,,\n,,,,,\n" + CLEAN + ",,,,,\n\n",
    "header.csv": delimited([[f" {name.title()} " for name in HEADER], *ROWS]),
    "index.csv": delimited([["", *HEADER, ""], *([n, *row, ""] for n, row in enumerate(ROWS))]),
    "signs.csv": CLEAN.replace(",1,", ",+,").replace(",-1,", ",-,"),
    "minus.csv": CLEAN.replace(",1,", ",+1,").replace(",-1,", ",−1,"),
    "floats.csv": CLEAN.replace(",1,True", ",1.0,x").replace(",-1,False", ",'-1,"),
    "items.jsonl": "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS),
    "items.json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=1),
    "items.xlsx": workbook(
        notes=[["Hi"]], items=[["Title"], [], HEADER, [7, *ROWS[0][1:]], ROWS[1]]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_is_saved_a_file_gives_the_hash_of_inline_items(tmp_path, name):
    inline = [
        {**dict(zip(HEADER[:-1], row, strict=False)), "extra": {"topic": row[-1]}} for row in ROWS
    ]
    expected = load_study(write_study(tmp_path, survey(items=inline, axes=None)))
    loaded = load(tmp_path, SAVED[name], name, keep=["Topic"])
    assert [(item.id, item.text) for item in loaded.items] == [tuple(row[:2]) for row in ROWS]
    assert hash_of(protocol_of(loaded)) == hash_of(protocol_of(expected))


def test_a_mapping_with_reverse_numbers_the_rows_and_keeps_other_columns(tmp_path):
    content = "Item Text,Domain,Reverse,Key\nOne,N,0,N1\nTwo,E,1,E1\n"
    columns = {"text": "Item Text", "axis": "domain", "reverse": "Reverse"}
    study = load(tmp_path, content, columns=columns, keep=["key"])
    assert [(i.id, i.text, i.direction, i.extra) for i in study.items] == [
        ("1", "One", 1, {"key": "N1"}),
        ("2", "Two", -1, {"key": "E1"}),
    ]
    assert [axis.id for axis in study.axes] == ["N", "E"]


def test_a_text_file_is_one_question_to_a_line(tmp_path):
    study = load(tmp_path, 'Note, is it "so"?\n\nWhy; and how?\n', "q.txt", benchmark)
    assert [item.text for item in study.items] == ['Note, is it "so"?', "Why; and how?"]


def test_claims_and_sources_fit_in_cells(tmp_path):
    rows = [["text", "claims", "sources"], ["Q?", "One.\nTwo.", '[{"id": "irc", "cite": "72"}]']]
    [item] = load(tmp_path, delimited(rows), base=benchmark).items
    assert [(claim.id, claim.text) for claim in item.claims] == [("c1", "One."), ("c2", "Two.")]
    assert [(source.id, source.cite) for source in item.sources] == [("irc", "72")]


TOP = "id,text,axis,direction\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text,axis,reverse\na,T,x,1\n", "no column for direction.*Map reverse"),
        (TOP + 'a,"Two\nlines",x,1\nb,T,x,0\n', "line 4, direction: takes 1 or -1"),
        (TOP + "a,T,x,1\na,U,x,1\n", "line 3, id: 'a' is already"),
        (TOP + ",T,x,1\n", "line 2, id: is empty"),
        (TOP + "a,Yes, no,x,1\n", "line 2: '1' is in a column with no name"),
        (TOP + 'a,"Open,x,1\nb,T,x,1\n', "line 2: has a stray or unclosed quote"),
        ("text,axis,direction,scale\nT,x,1,Warmth\n", r"line 2, scale: .*\{scale: null\}"),
        (TOP + "a,#NAME?,x,1\n", r"line 2, text: #NAME\? is a spreadsheet's error"),
        ("text,Text,axis,direction\n", "two columns named text"),
        (TOP, "has no items"),
        (workbook(a=[HEADER, ["a", "=1+1", "x", 1]]), "cell B2: is a formula with no value"),
        (b"\xd0\xcf\x11\xe0 and more", "Save it as .xlsx"),
        (b"PK\x03\x04 cut short", "not a readable XLSX"),
        ('{"text": "\\ud83d", "axis": "x", "direction": 1}', "line 1.*surrogate"),
        (
            workbook(a=[HEADER, *ROWS], b=[HEADER, *ROWS]),
            "several sheets that could be meant: a, b",
        ),
        (workbook(a=[HEADER, ["a", "#NAME?", "x", 1]]), r"cell B2: shows the error #NAME\?"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_bad_or_ambiguous_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"items.csv: .*{cause}"):
        load(tmp_path, content)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Rząd powinien obniżyć podatki dla małych przedsiębiorstw."),
        ("cp1254", "Hükümet küçük işletmelerin vergilerini düşürmeli ve ışığı açmalı."),
        ("cp1251", "Правительство должно снизить налоги."),
        ("cp1252", "Tax over £5 or €6 is the state’s."),
        ("mac_roman", "Größe zählt für Müller."),
        ("utf-8", "\x1b[32mGreen\x1b[0m"),
        ("cp932", "政府は税金を下げるべきだ。"),
    ],
)
def test_a_file_is_read_in_the_code_page_of_its_language(tmp_path, encoding, text):
    assert load(tmp_path, f"{TOP}a,{text},x,1\n".encode(encoding)).items[0].text == text


def test_an_accent_far_down_a_file_decides_its_encoding(tmp_path):
    (path := tmp_path / "long.csv").write_text("text\n" + "plain\n" * 50_000 + "café\n", "utf-8")
    assert list(TableFile(path, ["text"]).rows())[-1][1] == {"text": "café"}


@pytest.mark.parametrize("other", ["cafe\u0301 life", "CAFÉ LIFE", "café  life", "cafélife"])
def test_spellings_of_a_name_are_one_axis(tmp_path, other):
    study = load(tmp_path, f"{TOP}a,T,café life,1\nb,U,{other},-1\n")
    assert [part.axis for part in study.items] == [axis.id for axis in study.axes] * 2


def test_a_sheet_can_be_named(tmp_path):
    study = load(tmp_path, workbook(a=[HEADER, *ROWS], b=[HEADER, ROWS[1]]), "i.xlsx", sheet="b")
    assert [item.id for item in study.items] == ["NA"]


CELL = st.text(st.sampled_from("ab ,;\t|\"'\r\né{"), max_size=8)


@given(
    st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_cells_come_back_unchanged(tmp_path_factory, cells, delimiter, encoding):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    rows = [("id", "text", "note"), *(("x", *pair) for pair in cells)]
    path.write_bytes(delimited(rows, delimiter=delimiter, lineterminator="\r\n").encode(encoding))
    assert [(row["text"], row["note"]) for _, row in TableFile(path, rows[0]).rows()] == cells


def questionnaire(folder, shared_data, name, **columns):
    file = str(shared_data / "public" / "questionnaires" / name)
    return load_study(
        write_study(folder, survey(items={"file": file, "columns": columns}, axes=[]))
    )


@pytest.mark.parametrize(
    ("name", "columns", "items", "axes"),
    [
        ("mpi_120.csv", {"axis": "label_ocean", "direction": "key"}, 120, 5),
        ("barchard.csv", {"text": "name", "axis": "scale", "direction": "key"}, 68, 7),
        (
            "ipip_neo_300_items.csv",
            {"text": "item", "axis": "facet", "reverse": "reverse"},
            300,
            30,
        ),
    ],
)
def test_real_questionnaires_load_once_mapped(tmp_path, shared_data, name, columns, items, axes):
    with pytest.raises(InputError, match=r"has (no column for|plain questions).*columns: \{"):
        questionnaire(tmp_path, shared_data, name)
    study = questionnaire(tmp_path, shared_data, name, **columns)
    assert (len(study.items), len(study.axes)) == (items, axes)
    assert set(Counter(item.direction for item in study.items)) == {-1, 1}


def test_real_questionnaires_that_need_mending_say_where(tmp_path, shared_data):
    with pytest.raises(InputError, match="Its columns are question_type, question_text, required"):
        questionnaire(tmp_path, shared_data, "tipi-survey.tsv")
    table = "TedoneItemAssignmentTable30APR21.xlsx"
    with pytest.raises(InputError) as refusal:
        questionnaire(tmp_path, shared_data, table, axis="instrument", direction="key")
    causes = Counter(problem.cause for problem in refusal.value.problems)
    assert causes == {"takes 1 or -1 (or + or -), not '0'": 39}
