import gzip
import io
import zipfile
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from embedx.datasets import limits
from embedx.datasets.roles import suggest_roles
from embedx.errors import BadRowsError, EmbedxError
from embedx.workspace.datasets import Dataset

BASKETS = "whole milk,bread\nbread\neggs,whole milk,bread\n" * 2 + 'bread,"salt, fine",eggs\n'
GRADEBOOK = "Student;Class;Fractions;Angles;Sum 2;Total\nAna;6;14/20;0,5;1;3\nBo;6;;1;0;1\nAna;7;3/20;0;abs;0\n"


def cells(dataset):
    return dataset.table.head(1000).to_pydict()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "marks.xlsx", {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["remark", "keep this"])
        rows = [["Spring term"], [], ["id", "day", "mark"], ["007", date(2026, 4, 3), 0.1 + 0.2], [7, None, True]]
        sheet = book.add_worksheet("Marks")
        for i, row in enumerate(rows):
            sheet.write_row(i + 1, 1, row)
        book.add_worksheet("Unused")
    return tmp_path / "marks.xlsx"


def test_a_workbook_reads_as_it_shows(add, workbook):
    dataset = add(workbook)
    assert cells(dataset) == {"id": ["007", "7"], "day": ["2026-04-03", ""], "mark": ["0.3", "TRUE"]}
    assert dataset.table.sheets == ["Notes", "Marks"] and "“Notes”" in dataset.table.notes[0]
    assert cells(add(workbook, sheet="Notes")) == {"remark": ["keep this"]}
    with pytest.raises(EmbedxError, match="Choose “Notes” or “Marks”"):
        add(workbook, sheet="Absent")


def test_parquet(add, tmp_path):
    table = pa.table({"id": [9007199254740993, None], "ID": ["a", "b"], "tags": [["x y", "é"], []]})
    pq.write_table(table, tmp_path / "a[1].parquet")
    expected = {"id": ["9007199254740993", None], "ID": ["a", "b"], "tags": ['["x y","é"]', "[]"]}
    assert cells(add(tmp_path / "a[1].parquet")) == expected
    with pytest.raises(EmbedxError, match="damaged"):
        add((tmp_path / "a[1].parquet").read_bytes()[:-20], "cut.parquet")


def test_json_lines(add):
    content = '{"id": "007", "a/b": [1, 2]}\n\n{"id": 9007199254740993, "x.y": null, "late": "é"}\n'
    expected = {"id": ["007", "9007199254740993"], "a/b": ["[1,2]", None], "x.y": [None, None], "late": [None, "é"]}
    assert cells(add(content, "a.txt")) == expected
    with pytest.raises(BadRowsError, match="record 3"):
        add(content + "{oops\n", "a.jsonl")
    assert add(content + "{oops\n", "a.jsonl", skip_bad_rows=True).table.left_out == {"empty": 1, "not JSON objects": 1}


def test_fasttext_labels(add):
    read = cells(add("__label__c++ __label__null How, then?\n__label__oven Why\n", "a.txt"))
    assert read == {"text": ["How, then?", "Why"], "tags": ["c++ null", "oven"]}


@pytest.mark.parametrize("padded", [False, True])
def test_one_basket_a_line(add, padded):
    lines = [line + "," * (2 - min(line.count(","), 2)) * padded for line in BASKETS.splitlines()]
    dataset = add("\n".join(lines))
    read = cells(dataset)
    assert read["basket"][:4] == ["1", "1", "2", "3"] and read["item"][-3:] == ["bread", "salt, fine", "eggs"]
    assert suggest_roles(dataset.table).unordered


def test_a_gradebook_becomes_results(add):
    dataset = add(GRADEBOOK)
    read = cells(dataset)
    assert list(read) == ["Student", "Class", "Total", "exercise", "result"]
    assert read["Student"] == ["Ana"] * 3 + ["Bo"] * 3 + ["Ana (2)"] * 3
    assert (read["exercise"][:3], read["result"][:4]) == (["Fractions", "Angles", "Sum 2"], ["14/20", "0,5", "1", ""])
    assert suggest_roles(dataset.table).kind == "results"
    assert add(GRADEBOOK, gradebook=False).table.rows == 3


@pytest.mark.parametrize(
    "content",
    [
        "user_id,item_id,timestamp,correct,skill_id\n1,5,0,1,3\n2,6,0,0,3\n",
        "row,student,step,correct,hints,attempts\n0,a,x,1,0,1\n1,a,y,1,1,2\n",
        "Id,Score,Answers,Comments,Title,Tags\n1,0,0,0,How?,a b\n2,1,1,1,Why?,c\n",
    ],
)
def test_logs_and_posts_are_no_gradebooks(add, content):
    assert not add(content).table.layout.gradebook


@pytest.mark.parametrize("content", [",tags\n0,a|b\n1,b|c|a\n2,\n", 'tags\na|b\nb|c|a\n""\nc|a|b|d\nb\n\n'])
def test_a_lone_column_of_tags_keeps_its_title_and_its_empty_cells(add, content):
    assert cells(add(content))["tags"][:3] == ["a|b", "b|c|a", ""]


def test_several_files_a_folder_and_a_zip_agree(add, write, workspace, tmp_path):
    files = {"a2.txt": "One, two.\nThree.\n", "a10.txt": "x,y\nz,w\n".encode("utf-16"), "empty.txt": ""}
    paths = [write(content, name) for name, content in files.items()]
    expected = {"text": ["One, two.", "Three.", "x,y", "z,w"], "file": ["a2.txt"] * 2 + ["a10.txt"] * 2}
    assert cells(Dataset.add(workspace, paths)) == expected
    assert cells(add(zipped(files | {"__MACOSX/._a2.txt": b"\0\5", ".DS_Store": b"\0"}), "a.zip")) == expected
    (tmp_path / "folder").mkdir()
    for path in paths:
        path.rename(tmp_path / "folder" / path.name)
    assert cells(add(tmp_path / "folder")) == expected


def test_tables_stack_by_name_or_not_at_all(add):
    assert cells(add(zipped({"a.csv": "x,y\n1,2\n", "z/../../b.csv": "y;x\n4;3\n"}), "a.zip"))["x"] == ["1", "3"]
    with pytest.raises(EmbedxError, match="different columns"):
        add(zipped({"a.csv": "x,y\n1,2\n", "b.csv": "x,z\n4,3\n"}), "a.zip")


def test_a_correction_replaces_the_first_reading(write, workspace):
    path = write("a b\nc d\n", "data.txt")
    first = Dataset.add(workspace, [path], keep_source=True)
    path.unlink()
    second = first.reread({"kind": "table", "separator": " ", "header": False})
    assert cells(second) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    assert [entry.name for entry in workspace.datasets.entries()] == ["data"]
    assert cells(second.reread({}))["text"] == ["a b", "c d"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (lambda: gzip.compress(bytes(b"a" * 150_000_000)), "a.txt.gz", "times its size"),
        (lambda: zipped({"a.txt": b"a" * 150_000_000}), "a.zip", "times its size"),
        (lambda: zipped({"[Content_Types].xml": b"a" * 150_000_000}), "a.xlsx", "times its size"),
        (lambda: zipped({"[Content_Types].xml": "<x/>", "word/document.xml": "<x/>"}), "a.docx", "not a workbook"),
        (lambda: zipped({"a.txt": "a b"})[:30], "a.zip", "damaged"),
        (lambda: "\n".join([",".join(f"c{i}" for i in range(limits.MAX_COLUMNS + 1))] * 2), "a.csv", "limit is 5,000"),
        (lambda: "a,b\n1,2\n3," + "x" * (limits.MAX_ROW_BYTES + 9) + "\n5,6\n", "a.csv", "8 MB"),
        (lambda: "a,b\n1,2\n3," + "x" * (5 * limits.MAX_ROW_BYTES) + "\n5,6\n", "a.csv", "8 MB"),
        (lambda: 'a,b\n1,2\n3,"' + "xyz\n" * limits.MAX_ROW_BYTES + '"\n5,6\n', "a.csv", "8 MB|never closed"),
    ],
)
def test_input_past_a_limit_or_unreadable(add, content, name, message):
    with pytest.raises(EmbedxError, match=message):
        add(content(), name)


def test_each_column_of_a_gradebook_has_its_own_full_mark(add):
    read = cells(add("Name,Quiz,Essay /40,Test,Total (150)\nAna,10,20,95,125\nBo,4,abs,60,64\n"))
    assert read["result"] == ["10/10", "20/40", "95/100", "4/10", "abs", "60/100"]


def test_letter_grades_on_request_and_several_gradebooks(add):
    book = "Name,Q1,Q2,Q3\nAna,A,B,C\nBo,B,B,E\n"
    dataset = add(zipped({"a.csv": book, "b.csv": book}), "a.zip", gradebook=True)
    roles = suggest_roles(dataset.table)
    assert (roles.item, roles.outcome, len(set(cells(dataset)[roles.group]))) == ("exercise", "result", 4)
