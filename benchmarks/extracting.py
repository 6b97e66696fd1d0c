"""What taking the text out of HTML and WikiExtractor files costs, beside parsing that text."""

import html
import multiprocessing
import resource
import tempfile
from itertools import cycle, islice

from common import command, corpus_files, options, scratch, table, timed

from lexspace.inputs.documents.collection import text_files
from lexspace.parsing.passages import from_files
from lexspace.parsing.sections import Sections

SENTENCES_A_PARAGRAPH, PARAGRAPHS_A_DOCUMENT = 4, 5
PARSED_DOCUMENTS = 4000
MENU = "".join(f'<li><a href="/{number}">Section {number}</a></li>' for number in range(20))


def documents(path):
    with path.open(encoding="utf-8") as file:
        sentences = (line.removeprefix("# text = ").strip() for line in file if line.startswith("# text = "))
        paragraphs = iter(lambda: " ".join(islice(sentences, SENTENCES_A_PARAGRAPH)), "")
        return list(iter(lambda: list(islice(paragraphs, PARAGRAPHS_A_DOCUMENT)), []))


def write_pages(texts, folder, count):
    for number, paragraphs in enumerate(islice(cycle(texts), count)):
        body = "".join(f"<p><span>{html.escape(paragraph)}</span></p>" for paragraph in paragraphs)
        page = f"<!DOCTYPE html><html><head><title>{number}</title></head><body><nav>{MENU}</nav>{body}</body></html>"
        (folder / f"{number}.html").write_text(page, "utf-8")
    return sorted(folder.glob("*.html"))


def write_wiki(texts, path, size):
    with path.open("w", encoding="utf-8") as file:
        for number, paragraphs in enumerate(cycle(texts)):
            body = html.escape("\n".join(paragraphs), quote=False)
            size -= file.write(f'<doc id="{number}" title="T{number}">\nT{number}\n\n{body}\n</doc>\n')
            if size < 0:
                return [path]


def extract(paths, folder):
    """All that `parse` does before it parses: seconds, bytes of text, and peak megabytes."""

    def read():
        return Sections(from_files(text_files(paths, None, None, folder), None, None), spool)

    with tempfile.TemporaryFile() as spool:
        seconds, sections = timed(read)
    keys = [key for own in sections.deal({}, None).values() for key in own]
    return seconds, sections.size(keys), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def main():
    given = options(__doc__)
    texts = documents(corpus_files(given)[0])
    scale = 20 if given.quick else 1
    with scratch() as folder:
        plain = "\n\n".join("\n\n".join(paragraphs) for paragraphs in texts[:PARSED_DOCUMENTS])
        (folder / "plain.txt").write_text(plain, "utf-8")
        seconds_a_byte = command("parse", folder / "plain.txt", "-o", folder / "parsed").seconds / len(plain.encode())
        inputs = {
            f"{20_000 // scale:,} HTML files": write_pages(texts, folder, 20_000 // scale),
            f"one WikiExtractor file of {500 // scale} MB": write_wiki(texts, folder / "wiki_00", 500e6 / scale),
        }
        rows = []
        for name, paths in inputs.items():
            with multiprocessing.get_context("forkserver").Pool(1) as pool:
                seconds, size, peak = pool.apply(extract, (paths, folder))
            parsing = size * seconds_a_byte
            rows.append([name, f"{seconds:.1f}", f"{parsing:,.0f}", f"{seconds / parsing:.1%}", peak])
    print(table(["Input", "Extracting, s", "Parsing, s (estimated)", "Ratio", "Peak memory, MB"], rows))


if __name__ == "__main__":
    main()
