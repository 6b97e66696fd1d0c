"""The same two paragraphs in each format that documents come in."""

import html
import io
import json
import random
import zipfile

import docx
import pypdfium2
import pytest
from corpus_samples import conllu, triples
from text_samples import needs

import lexspace
from lexspace import LexspaceError
from lexspace.cli import main
from lexspace.inputs.documents.collection import text_files
from lexspace.parsing.passages import from_files

ONE, TWO = "The old crane lifted the heavy stone & dropped it.", "The otter waits near the café."
MARKED = "The old crane lifted the <{0}>heavy</{0}> stone &amp; dropped it."
TEI = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>A Tale</title><author>Anon</author></titleStmt><publicationStmt><date>2020</date></publicationStmt>
<sourceDesc><bibl><date when="1850">the year 1850</date></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><p>{MARKED.format("hi")}<note>A remark.</note></p>
<p>The ot-\n<lb break="no"/>ter <choice><sic>wates</sic><corr>waits</corr></choice><lb/>near
the café.</p></body></text></TEI>"""
PAGE = f"""<!DOCTYPE html><html><head><title>A Tale</title><style>p {{}}</style></head>
<body><nav>Home</nav><p style="display: none">Cookies.</p>
\t<p>{MARKED.format("b")}<script>var x;</script><!-- a comment -->\n\t<p>{TWO}</body></html>"""
BOOK = f"""Title: A Tale\n\n*** START OF THE PROJECT GUTENBERG EBOOK A TALE ***\n\n{ONE.replace("heavy", "_heavy_")}

[Illustration: A\nmill]\n\n{TWO}\n\n*** END OF THE PROJECT GUTENBERG EBOOK A TALE ***\nThe licence."""


def word_file():
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph(ONE[:11]).add_run(ONE[11:]).bold = True
    document.paragraphs[0].add_run(" Unseen.").font.hidden = True
    document.add_table(1, 1).cell(0, 0).text = TWO
    document.save(data)
    return data.getvalue()


def pdf_file(*lines):
    text = b" ".join(b"(%b) Tj T*" % line.encode("cp1252") for line in lines)
    stream = b"BT /F 9 Tf 30 TL 20 700 Td %b ET" % text
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F %b>>>>>>" % font,
        b"<</Length %d>>stream\n%b\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


FORMS = {
    "wiki_00": f'<doc id="1" title="A "Tale"">\nA "Tale"\n\n{ONE.replace("&", "&amp;")}\n{TWO}\n</doc>\n',
    "wiki_01": json.dumps(dict.fromkeys(["id", "revid", "url", "title"], "1") | {"text": html.escape(f"{ONE}\n{TWO}")})
    + "\n",
    "prevertical.txt": f'<doc id="1">\n<p>\n{MARKED.format("b")}\n</p>\n<p>\n{TWO}\n</p>\n</doc>\n',
    "page.html": PAGE,
    "ansi.htm": PAGE.encode("cp1252"),
    "page.xhtml": '<?xml version="1.0"?>' + PAGE,
    "fragment.txt": f"<div>{MARKED.format('i')}<br><br>{TWO}</div>",
    "tei.xml": TEI,
    "tei": TEI,
    "wide.xml": ('<?xml version="1.0" encoding="UTF-16"?>' + TEI).encode("utf-16"),
    "dtd.xml": '<!DOCTYPE TEI SYSTEM "tei.dtd">' + TEI.replace("é", "&eacute;"),
    "other.xml": f"<story>\n\t<lead>{MARKED.format('em')}</lead>\n\t<rest>{TWO}</rest>\n</story>",
    "essay.docx": word_file(),
    "paper.pdf": pdf_file(ONE, TWO, "12"),
    "book.txt": BOOK,
    "book.html": "".join(
        f"<p>{html.escape(part)}</p>" for part in BOOK.replace("_", "").split("\n\n") if "[" not in part
    ),
    "article.xml": f"<article><front><journal-meta><issn>1</issn></journal-meta></front>"
    f"<p>{html.escape(ONE)}</p><p>{TWO}</p></article>",
    "stored.zip": zipped({"essay.docx": word_file()}, zipfile.ZIP_STORED),
    "texts.zip": zipped({"a/page.html": PAGE, "__MACOSX/._page.html": "\0", "README": "Read me."}),
}


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        files = text_files([path], None, None, tmp_path / "unpacked")
        return [passage for passages in from_files(files, None, None) for passage in passages]

    return read


@pytest.mark.parametrize("name", FORMS)
def test_each_format_gives_the_text_alone(read, name):
    assert [passage.text for passage in read(name, FORMS[name])] == [ONE, TWO]


@needs("en_core_web_sm")
def test_a_folder_of_all_formats_gives_the_counts_of_plain_text(tmp_path, capsys):
    (tmp_path / "texts").mkdir()
    for name, data in FORMS.items():
        (tmp_path / "texts" / name).write_bytes(data.encode() if isinstance(data, str) else data)
    assert main(["build", str(tmp_path / "texts"), "-o", str(tmp_path / "all"), "--json"]) == 0
    assert f"Read {len(FORMS)} documents from 6 HTML files, 6 XML files" in capsys.readouterr().out
    plain = lexspace.build([f"{ONE}\n{TWO}"] * len(FORMS), tmp_path / "plain")
    assert triples(lexspace.load(tmp_path / "all")) == triples(plain)


def test_headers_and_attributes_are_metadata(read):
    assert "# title = A Tale\n# author = Anon\n# date = 1850\n" in read("a.xml", TEI)[0].header
    assert '# title = A "Tale"\n' in read("wiki", FORMS["wiki_00"])[0].header
    found = read("b.xml", '<all><article year="1999">One.</article><article year="2000">Two.</article></all>')
    assert [(passage.text, "year = 2000" in passage.header) for passage in found] == [("One.", False), ("Two.", True)]


def test_no_entity_is_expanded(read, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    entities = f'<!ENTITY own "inner"><!ENTITY file SYSTEM "{tmp_path}/private.txt">'
    assert read("a.xml", f"<!DOCTYPE t [{entities}]><t>Before &own; &file; after.</t>")[0].text == "Before after."


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("scan.pdf", pdf_file(), "no text layer"),
        ("a.xml", "<t><p>Open.</t>", "not well-formed XML.*line 1"),
        ("dump.xml", "<mediawiki><page/></mediawiki>", "WikiExtractor"),
        ("wiki", '<doc id="1">\nCut sh', "never closed"),
        ("log.txt", "2024-01-02 12:00:01 [17] 200 0.031\n" * 50, "not prose"),
        ("tags.txt", "So <x1>a</x1> <x2>b</x2>\n" * 9, "full of tags"),
        ("a.zip", zipped({"b.conllu": "1\tA"}), "annotated files"),
        ("a.epub", zipped({"a": "b"}), "EPUB"),
        ("a.zip", zipped({"b.zip": zipped({"a": "b"})}), "inside another"),
        ("a.csv", "token_id,token,lemma,upos\n1,a,a,DET\n3,b,b,NOUN\n", "line 3: token 3 stands where 2 should"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_is_not_prose_is_refused_by_name(read, name, data, message):
    with pytest.raises(LexspaceError, match=f"{name}.*{message}"):
        read(name, data)


def test_an_archive_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("lexspace.inputs.archives.MOST_MEMBERS", 2)
    with pytest.raises(LexspaceError, match="unpacks to more than"):
        read("a.zip", zipped(dict.fromkeys("abc", "Text.")))


SENTENCE = "The/DET/2/det otter/NOUN/3/nsubj eats=eat/VERB/0/root fish/NOUN/3/obj"
ROWS = [(1, "The", "The", "DET", 2, "det"), (2, "otter", "otter", "NOUN", 3, "nsubj")]
ROWS += [(3, "eats", "eat", "VERB", 0, "root"), (4, "fish", "fish", "NOUN", 3, "obj")]
ANNOTATED = {
    "udpipe.csv": "doc_id,sentence,token_id,token,lemma,upos,head_token_id,dep_rel\n"
    + "".join(f"d,The otter eats fish,{','.join(map(str, row))}\n" for row in ROWS),
    "spacyr.tsv": "token_id\ttoken\tlemma\tpos\thead_token_id\tdep_rel\n"
    + "".join("\t".join(map(str, (*row[:4], row[4] or row[0], row[5]))) + "\n" for row in ROWS),
    "stanza.jsonl": "".join(
        json.dumps(dict(zip(["id", "text", "lemma", "upos", "head", "deprel"], row, strict=True))) + "\n"
        for row in ROWS
    ),
    "plus.conllup": "# global.columns = ID LEMMA FORM UPOS HEAD DEPREL PARSEME:MWE\n"
    + "".join("\t".join(map(str, (row[0], row[2], row[1], *row[3:], "*"))) + "\n" for row in ROWS),
}


@pytest.mark.parametrize("name", ANNOTATED)
def test_annotated_tables_are_counted_as_given(tmp_path, name):
    (tmp_path / name).write_text(ANNOTATED[name])
    (tmp_path / "clean.conllu").write_text(conllu(SENTENCE))
    space, clean = (lexspace.build(tmp_path / own, tmp_path / f"{own}.space") for own in (name, "clean.conllu"))
    assert triples(space) == triples(clean) and space.info().tokens == 4


@pytest.mark.parametrize(("mark", "case"), [("_", str), ("/", str), ("/", str.lower)])
def test_tagged_words(tmp_path, mark, case):
    (tmp_path / "a.txt").write_text(case("The_DT otter_NN eats_VBZ ._. It_PRP sleeps_VBZ ._.\n".replace("_", mark)))
    space = lexspace.build(tmp_path / "a.txt", tmp_path / "space", contexts="window")
    assert (space.info().sentences, lexspace.sketch(space, "otter").pos) == (2, "NOUN")


@needs("en_core_web_sm")
def test_a_sheet_and_folders_give_metadata(tmp_path):
    for name, text in {"news/a.txt": "Cats purr.", "news/b.txt": "Dogs bark.", "tales/c.txt": "Owls hoot."}.items():
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / name).write_text(text)
    (tmp_path / "sheet.csv").write_text("text;genre\nA.txt;pets\nnews/b;pets\nc.txt;wild\n")

    def sentences(**options):
        return lexspace.build(tmp_path / "texts", tmp_path / "space", **options).info().sentences

    with pytest.raises(
        LexspaceError, match=r"no document has the metadata 'genre'\. There are: 'id', 'folder', 'file'"
    ):
        sentences(where="genre=pets")
    assert not list(tmp_path.glob("space.work/**/*.conllu.gz"))
    assert sentences(where="folder=tales") == 1
    assert sentences(where="genre=pets", metadata=tmp_path / "sheet.csv") == 2
    (tmp_path / "sheet.csv").rename(tmp_path / "texts" / "sheet.csv")
    assert sentences(where="genre=wild") == 1


@pytest.mark.parametrize("name", [*FORMS, "udpipe.csv", "stanza.jsonl"])
def test_a_damaged_file_gives_text_or_a_message(read, name):
    draw = random.Random(0)
    whole = (FORMS | ANNOTATED)[name]
    whole = whole.encode() if isinstance(whole, str) else whole
    for trial in range(25):
        data = bytearray(whole)
        for _ in range(draw.randint(1, 3)):
            at = draw.randrange(len(data))
            data[at : at + draw.randrange(8)] = bytes(draw.choices(b'<>/&;"\n\t_*[]{},0\xe9', k=draw.randrange(4)))
        try:
            passages = read(f"{trial}{name}", bytes(data))
        except LexspaceError as error:
            assert name in str(error)
        else:
            assert all(passage.text and (passage.parsed or "\n" not in passage.text) for passage in passages)


def test_open_files(tmp_path):
    (tmp_path / "clean.conllu").write_text(conllu(SENTENCE))
    clean = triples(lexspace.build(tmp_path / "clean.conllu", tmp_path / "clean"))
    with (tmp_path / "clean.conllu").open() as file:
        for given in (file, io.StringIO(conllu(SENTENCE)), [io.BytesIO(conllu(SENTENCE).encode())]):
            assert triples(lexspace.build(given, tmp_path / "space")) == clean


@needs("en_core_web_sm")
def test_curly_apostrophes_are_parsed_as_straight_ones_and_quoted_as_written(tmp_path):
    text = "The miller’s dog didn’t bark at the ‘old’ boys’ cart, and they’ve gone."
    curly = lexspace.build([text], tmp_path / "curly")
    straight = lexspace.build([text.replace("’", "'").replace("‘", "'")], tmp_path / "straight")
    assert triples(curly) == triples(straight)
    assert lexspace.lines(curly, "dog").lines["text"].to_list() == [text]


def test_prose_about_tags_is_prose(read):
    lines = ["<p> opens a paragraph, and </p> closes it.", "The <script> element holds code."]
    assert [passage.text for passage in read("a.txt", "\n".join(lines))] == lines


@pytest.mark.parametrize(
    ("lines", "word"),
    [(["An anti-", "war song."], "anti-war"), (["A govern-", "ment is a government."], "A government is")],
)
def test_a_hyphen_at_the_end_of_a_pdfs_line(read, lines, word):
    assert word in read("a.pdf", pdf_file(*lines))[0].text


def test_a_file_in_an_archive_is_named_by_the_archives_path(tmp_path):
    archive = tmp_path.resolve() / "a.zip"
    archive.write_bytes(zipped({"README": "Read me.", "b/c.txt": "The_DT otter_NN ._.\n"}))
    assert lexspace.parse(archive, tmp_path / "parsed").notes[0].endswith(f": {archive}/README.")
    archive.write_bytes(zipped({"b/c.xml": "<t>"}))
    with pytest.raises(LexspaceError) as refusal:
        lexspace.parse(archive, tmp_path / "parsed")
    assert str(refusal.value).startswith(f"{archive}/b/c.xml is not")


def test_a_pdfs_running_heads_are_not_text(read):
    words = iter(f"{one}{two}" for one in "bcdfg" for two in ("at", "et", "it", "ot", "ut"))
    book, body = pypdfium2.PdfDocument.new(), []
    for page in range(1, 6):
        lines = [f"The {next(words)} sleeps." for _ in range(4)]
        head = "Journal of Otters 12" if page % 2 else "Otters"
        body += lines if page % 2 else [head, *lines]  # two pages are too few to tell
        book.import_pages(pypdfium2.PdfDocument(pdf_file(head, *lines, f"Page {page} of 5")))
    book.save(data := io.BytesIO())
    assert " ".join(own.text for own in read("a.pdf", data.getvalue())) == " ".join(body)
