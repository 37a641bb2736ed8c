import gzip

import pytest

from embedx.datasets import limits
from embedx.errors import BadRowsError, EmbedxError
from tests.helpers import INPUTS

CLEAN = "student,exercise,mark\nZoé,Théorème de Thalès,1\nZoé,Équations à résoudre,0\nRené,Géométrie,1\n"


def cells(dataset):
    return dataset.table.head(1000).to_pydict()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CLEAN.encode("utf-8-sig"), "a.csv"),
        (CLEAN.encode("utf-16"), "a.csv"),
        (CLEAN.encode("cp1252"), "a.csv"),
        (CLEAN.replace("\n", "\r\n"), "a.csv"),
        (CLEAN.replace("\n", "\r"), "a.csv"),
        (CLEAN.replace(",", ";"), "a.csv"),
        (CLEAN.replace(",", "\t"), "a.csv"),
        (CLEAN.replace(",", "\t"), "a.txt"),
        (CLEAN.replace(",", "|"), "a.csv"),
        (CLEAN.replace("\n", ",,\n"), "a.csv"),
        (CLEAN.replace(",0\n", ",0,\n"), "a.csv"),
        ("Marks, spring term\n\n" + CLEAN, "a.csv"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "a.csv"),
        ("\n\n" + CLEAN + ",,\n\n", "a.csv"),
        (CLEAN + "Total,,2\n", "a.csv"),
        (CLEAN + "student,exercise,mark", "a.csv"),
        (gzip.compress(CLEAN.encode(), mtime=0), "a.csv.gz"),
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(add, content, name):
    assert cells(add(content, name)) == cells(add(CLEAN))


def test_french_excel(add):
    table = add(INPUTS / "excel_french.csv").table
    assert (table.columns, table.rows, table.left_out) == (["Élève", "Exercice", "Date", "Note"], 5, {"empty": 1})


def test_unicode_text_from_excel(add):
    read = cells(add(INPUTS / "excel_unicode.txt"))
    assert (len(read["student"]), len(set(read["exercise"]))) == (4, 2)


def test_one_column_keeps_whole_comments(add):
    comments = ["Fractions; then decimals were hard", "Too long, too dull", "I liked it; more please"]
    assert cells(add(INPUTS / "one_text_column.csv")) == {"comment": comments}


def test_a_ragged_row_is_named_and_can_be_skipped(add, workspace):
    with pytest.raises(BadRowsError, match="line 4"):
        add(INPUTS / "ragged_row.csv")
    assert workspace.datasets.entries() == []
    table = add(INPUTS / "ragged_row.csv", skip_bad_rows=True).table
    assert (len(table.columns), table.rows, sum(table.left_out.values())) == (3, 3, 1)


@pytest.mark.parametrize("last", ["z", '"z"'])
def test_an_unclosed_quote_never_swallows_rows(add, last):
    with pytest.raises(EmbedxError, match="quotation mark near line 3"):
        add(f'a,b\n1,x\n2,"open\n3,y\n4,{last}\n', skip_bad_rows=True)


def test_quotes_in_a_tsv_can_be_text(add):
    assert cells(add('id\tline\n1\t"Hi" she said\n2\tfine\n', "a.tsv"))["line"] == ['"Hi" she said', "fine"]


def test_a_missing_header_loses_no_row(add):
    assert cells(add("s1,a,1\ns1,b,0\ns2,a,1\n"))["column 2"] == ["a", "b", "a"]


def test_awkward_column_names(add):
    assert add('id,ID,id,"x""; --",\n1,2,3,4,5\n').table.columns == ["id", "ID", "id (2)", 'x"; --', "column 5"]


def test_prose_with_commas_is_lines(add):
    text = "First, we add.\nThen, we check.\n\nLast, we rest.\n"
    assert cells(add(text, "a.txt")) == {"text": ["First, we add.", "Then, we check.", "Last, we rest."]}


def test_an_accent_after_megabytes_of_ascii(add):
    dataset = add("plain words here\n" * 300_000 + "café\n", "a.txt")
    with dataset.rows() as rows:
        assert rows.commonest("text", 5) == ["plain words here", "café"]
    assert dataset.table.rows == 300_001


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a.csv", "is empty"),
        (b" \n\n", "a.txt", "is empty"),
        (b"a,b\n", "a.csv", "no rows"),
        (gzip.compress(CLEAN.encode() * 50, mtime=0)[:60], "a.csv.gz", "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "a.png", "not a text file"),
    ],
    ids=["empty", "blank", "header", "cut", "picture"],
)
def test_unusable_files_get_a_reason(add, workspace, content, name, message):
    with pytest.raises(EmbedxError, match=message):
        add(content, name)
    assert not any((workspace.home / "staging").iterdir())


def test_a_file_that_unpacks_too_large_is_refused(add, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    with pytest.raises(EmbedxError, match="holds over"):
        add(gzip.compress(b"a b\n" * 10**6), "a.txt.gz")
