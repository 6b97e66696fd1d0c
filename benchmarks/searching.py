"""Search the Wikipedia corpus, and ten times that, beside CQP.

CQP, cwb-encode and cwb-makeall of the IMS Open Corpus Workbench must be on the PATH.
"""

import subprocess

from common import build, command, corpus_files, options, scratch, table, timed

import lexspace

QUERIES = [
    '[word="went"]',
    '[lemma="bank"] [lemma="account"]',
    '[word="in"] [word="charge"] [word="of"]',
    '[word=".*ness"]',
    '[pos="ADJ"] [lemma="crane"]',
    '[lemma="prevent"] []{0,4} [word="from"] [tag="VBG"]',
    '[word="the"] [pos="ADJ"] [pos="NOUN"] [word="of"]',
    '[pos="ADJ"] [pos="ADJ"] [pos="NOUN"]',
]
FURTHER_QUERIES = [
    '[word="the"%c]',
    '[pos="DET"]? [pos="ADJ"]* [lemma="river"]',
    '"not" "only" []* "but" "also"',
    '([lemma="take"] | [lemma="make"]) [pos!="PUNCT"]{0,2} [tag="NNS" & word!="[A-Z].*"]',
]
OTHER_COMMANDS = [
    ["lines", "in charge of"],
    ["lines", "bank*", "--sort", "good"],
    ["lines", "the", "--sort", "right"],
    ["frequency", "the", "--by", "file"],
    ["sketch", "central bank"],
    ["sketch", "bank", "--where", "file>=s"],
    ["sketch", "time", "--where", "file<s"],
    ["words"],
    ["words", "--phrases"],
    ["words", "--where", "file>=s", "--against", "file<s"],
]
RUNS = 3


def index_with_cwb(files, folder):
    (folder / "data").mkdir()
    attributes = ["-P", "lemma", "-P", "pos", "-P", "tag", "-S", "s"]
    encode = ["cwb-encode", "-c", "utf8", "-d", folder / "data", "-R", folder / "wiki", *attributes]
    with subprocess.Popen(encode, stdin=subprocess.PIPE, encoding="utf-8") as encoder:
        for path in files:
            for sentence in path.read_text("utf-8").split("\n\n")[:-1]:
                rows = ["\t".join(line.split("\t")[1:5]) for line in sentence.split("\n") if line[0] != "#"]
                encoder.stdin.write("\n".join(["<s>", *rows, "</s>\n"]))
    subprocess.run(["cwb-makeall", "-r", folder, "WIKI"], check=True, stdout=subprocess.DEVNULL)


def ask_cqp(folder, query):
    script = folder / "query.cqp"
    script.write_text(f"WIKI; Found = {query} within s; size Found;\n", "utf-8")
    return int(subprocess.run(["cqp", "-r", folder, "-f", script], check=True, capture_output=True).stdout)


def best(job, *arguments):
    return min((timed(job, *arguments) for _ in range(RUNS)), key=lambda outcome: outcome[0])


def whole_process(*arguments):
    return min(command(*arguments).seconds for _ in range(RUNS))


def tenfold(files, folder):
    whole = [folder / f"{name}.conllu" for name in ("english", "simple")]
    for target in whole:
        with target.open("wb") as out:
            for _ in range(10):
                for path in files:
                    if path.name.startswith(target.stem):
                        out.write(path.read_bytes())
    return whole


def main():
    files = corpus_files(options(__doc__))
    with scratch() as folder:
        space, large = folder / "s", folder / "large"
        build(files, space)
        index_with_cwb(files, folder)
        opened, rows = lexspace.load(space), []
        for query in QUERIES + FURTHER_QUERIES:
            peer, count = best(ask_cqp, folder, query)
            seconds, found = best(lexspace.lines, opened, query)
            assert found.total == count, query
            rows.append([query, count, peer, seconds, whole_process("lines", space, query)])
        for name, *rest in OTHER_COMMANDS:
            rows.append([" ".join([name, *rest]), None, None, None, whole_process(name, space, *rest)])
        everything = command("lines", space, "the", "--all", "--csv", folder / "the.csv")

        build(tenfold(files, folder), large)
        questions = [["lines", query] for query in QUERIES + FURTHER_QUERIES] + OTHER_COMMANDS
        for row, (name, *rest) in zip(rows, questions, strict=True):
            row.append(whole_process(name, large, *rest))
            row[0] = "`" + row[0].replace("|", "\\|") + "`"

    print(table(["Question", "Matches", "CQP, s", "Python call, s", "Command, s", "At ten times, s"], rows))
    peer, own = (sum(row[column] for row in rows[: len(QUERIES)]) for column in (2, 3))
    print(f"The first eight take {own:.2f} s as Python calls, against CQP's {peer:.2f} s: {peer / own:.1f}x as fast.")
    print(f"Saving every line of `the` as CSV takes {everything.seconds:.0f} s and {everything.peak / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
