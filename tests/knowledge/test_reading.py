import csv
import io
import random
import zipfile

import pytest
from docx.oxml.parser import parse_xml

from agent.knowledge import passages, reading
from agent.knowledge.reading import DocumentError, read
from tests.knowledge.samples import pdf, word

CHINESE = ["你好", "我的猫叫咪咪。", "Wifi 密码: abc123", "姓名,城市\n张三,北京\n"]
WESTERN = ["café", "Müller", "Café crème costs €4.", "It’s “quoted” – fine.", "El niño comió piña."]
ROWS = [["Item", "Price", "Stock"], ["Tea", "4", "12"], ["Rice", "", "7"]]
LABELLED = "Item | Price | Stock\nItem: Tea; Price: 4; Stock: 12\nItem: Rice; Stock: 7"


def text_of(name, data):
    return "\n".join(filter(None, map(str.strip, read(name, data)[0].splitlines())))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, code) for text in CHINESE + WESTERN for code in ("utf-8", "utf-8-sig", "utf-16")]
    + [(text, "gb18030") for text in CHINESE]
    + [(text, "cp1252") for text in WESTERN],
)
def test_short_files_are_read_in_the_encoding_they_were_saved_in(text, encoding):
    assert read("a.txt", text.encode(encoding)) == {0: text}


def test_an_accent_at_the_end_of_a_long_file_is_read():
    text = "Plain words. " * 30_000 + "Café"
    assert read("a.txt", text.encode()) == {0: text}


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_csv_rows_carry_their_column_names(separator, ending):
    data = ending.join(separator.join(row) for row in ROWS).encode()
    assert text_of("a.CSV", data) == LABELLED


def test_a_csv_title_is_not_taken_for_the_header():
    data = b"sep=;\nPrices, March;;\n;;\nItem;Price;Stock\nTea;4,5;12\n"
    assert text_of("a.csv", data).endswith("Item: Tea; Price: 4,5; Stock: 12")


def test_a_header_may_start_with_a_blank_cell():
    assert text_of("a.csv", b",Price,Stock\nTea,4,12\n").endswith("Tea; Price: 4; Stock: 12")


@pytest.mark.parametrize("seed", range(30))
def test_every_csv_cell_stays_with_its_column(seed):
    chance = random.Random(seed)
    header = [f"column{n}" for n in range(chance.randint(2, 6))]
    rows = [
        [f"a{chance.choice(',;| x' + chr(34))}{chance.random()}" for _ in header] for _ in range(8)
    ]
    csv.writer(file := io.StringIO(), delimiter=chance.choice(",;\t")).writerows([header, *rows])
    text = text_of("a.csv", file.getvalue().encode())
    assert all(f"{n}: {cell}" in text for row in rows for n, cell in zip(header, row, strict=True))


def test_html_gives_what_a_reader_sees():
    table = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in ROWS)
    page = f"<style>p{{}}</style><h1>A &amp; B</h1><p>T<b>ea</b><script>x()</script><table>{table}"
    assert text_of("a.html", page.encode()) == f"A & B\nTea\n{LABELLED}"


@pytest.mark.parametrize("opening", ["<div>", "<font>", "<table><td>"])
def test_html_with_thousands_of_unclosed_tags_loses_nothing(opening):
    assert text_of("a.html", f"{opening}word ".encode() * 5000).count("word") == 5000


def test_word_gives_tables_footers_and_tracked_additions():
    def change(document):
        namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        added = parse_xml(f"<w:ins {namespace}><w:r><w:t>list</w:t></w:r></w:ins>")
        document.paragraphs[0]._p.append(added)
        document.sections[0].footer.paragraphs[0].text = "第一版"

    assert text_of("a.docx", word("Price ", ROWS, change)) == f"Price list\n{LABELLED}\n第一版"


def test_a_merged_cell_does_not_shift_the_columns():
    data = word("", ROWS, lambda d: d.tables[0].cell(2, 0).merge(d.tables[0].cell(2, 1)))
    assert text_of("a.docx", data) == LABELLED


def test_a_table_of_names_and_values_has_no_header():
    data = word("", [["Name", "Ada"], ["Age", "36"]])
    assert text_of("a.docx", data) == "Name | Ada\nAge | 36"


def test_a_pdf_that_is_locked_only_against_editing_is_read():
    pages = read("a.pdf", pdf(["One", "Two"], password=""))
    assert {number: text.strip() for number, text in pages.items()} == {1: "One", 2: "Two"}


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: pdf([""]), "scanned"),
        ("a.pdf", lambda: pdf(["Secret"], password="pw"), "encrypted"),
        ("a.pdf", lambda: pdf(["Cut short"])[:200], "damaged"),
        ("a.docx", lambda: reading.OLE + bytes(500), "encrypted"),
        ("a.docx", lambda: word("Cut short")[:900], "damaged"),
        ("a.txt", lambda: random.Random(0).randbytes(2000), "not text"),
        ("a.txt", lambda: b"", "empty"),
        ("a.txt", lambda: bytes(reading.MAX_BYTES + 1), "50 MB"),
        ("a.xlsx", lambda: b"PK", "type"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(name, make, cause):
    with pytest.raises(DocumentError, match=f"^{name} was not added: .*{cause}"):
        read(name, make())


def test_small_files_that_unpack_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_TEXT", 1000)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 5000)
    for name, data in [("a.docx", file.getvalue()), ("a.csv", b"left,right\n" + b"1,2\n" * 100)]:
        with pytest.raises(DocumentError, match="limit"):
            read(name, data)


@pytest.mark.parametrize("seed", range(40))
def test_passages_are_short_and_lose_nothing(seed):
    chance = random.Random(seed)
    gaps = chance.sample(
        [" ", " ", ". ", "。", "\n", "\r\n\r\n", "，", " 😀" + "长" * 200 + " "], 3
    )
    words = [f"w{n}x" for n in range(chance.randint(1, 600))]
    found = list(passages.split("".join(word + chance.choice(gaps) for word in words)))
    assert all(0 < len(passage.encode()) <= passages.SIZE for passage in found)
    assert all(word in "".join(found) for word in words)


def test_a_heading_goes_with_the_text_below_it():
    found = list(passages.split(f"{'Before. ' * 50}\n\n# Leave\n\n{'Ten days. ' * 30}"))
    assert found[1].startswith("# Leave\n\nTen days.")


def test_merged_html_cells_keep_each_value_under_its_column():
    rows = "<th>Region<th>City<th>Price", "<td rowspan=2>N<td>Oslo<td>5", "<td>Bergen<td>7"
    page = "<table><tr>" + "<tr>".join([*rows, "<td colspan=2>All<td>10<sup>3</sup>"])
    assert text_of("a.html", page.encode()).splitlines()[2:] == [
        "Region: N; City: Bergen; Price: 7",
        "Region: All; Price: 10^3",
    ]


def test_a_word_cell_that_covers_two_rows_counts_in_both():
    rows = [["Region", "City", "Price"], ["N", "Oslo", "5"], ["", "Bergen", "7"]]
    data = word("", rows, lambda d: d.tables[0].cell(1, 0).merge(d.tables[0].cell(2, 0)))
    assert text_of("a.docx", data).endswith("Region: N; City: Bergen; Price: 7")


@pytest.mark.parametrize(
    ("data", "last"),
    [
        (b"Exported,2024-05-01\n\nitem,price\nTea,5", "item: Tea; price: 5"),
        (b"Ann,Oslo,5\nBob,Rome,none\nCy,Bern,7", "Cy | Bern | 7"),
        (b"item,2025,2026\nTea,4,5", "item: Tea; 2025: 4; 2026: 5"),
    ],
)
def test_a_row_of_figures_is_not_taken_for_the_header(data, last):
    assert text_of("a.csv", data).splitlines()[-1] == last


def test_a_short_windows_file_keeps_its_signs():
    text = "Hotel: 95 € per night, breakfast included.\nKeep the office at 20°C."
    assert text_of("a.txt", text.encode("cp1252")) == text
