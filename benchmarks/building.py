"""Build spaces from the Wikipedia corpus, beside conllu merely reading it and gensim training on it."""

import shutil

import conllu
import skipgram
from common import build, corpus_files, disk, options, scratch, table, timed

import lexspace


def read_with_conllu(path):
    with path.open(encoding="utf-8") as file:
        return sum(map(len, conllu.parse_incr(file)))


def main():
    files = corpus_files(options(__doc__))
    readings = [timed(read_with_conllu, path) for path in (files[0], files[-1])]
    peer = sum(tokens for _, tokens in readings) / sum(seconds for seconds, _ in readings)
    with scratch() as folder:
        space, whole = folder / "s", folder / "whole.conllu"
        with whole.open("wb") as out:
            for path in files:
                with path.open("rb") as file:
                    shutil.copyfileobj(file, out)
        build(files[:1], space, "--contexts", "syntax,window")  # compiles, if that is still to do
        rows, seconds = [], {}
        for name, inputs, arguments in [
            ("`--contexts paper --no-sentences`", files, ["--contexts", "paper", "--no-sentences"]),
            ("the same, from one file", [whole], ["--contexts", "paper", "--no-sentences"]),
            ("the default", files, []),
            ("`--contexts window`", files, ["--contexts", "window"]),
        ]:
            cost = sorted(build(inputs, space, *arguments) for _ in range(3))[1]
            rate, seconds[name] = lexspace.load(space).info().tokens / cost.seconds, cost.seconds
            sizes = f"{cost.peak / 1e9:.2f}", f"{disk(space) / 1e9:.2f}"
            rows.append([name, f"{cost.seconds:.1f}", f"{rate / 1e6:.1f}M", f"{rate / peer:.0f}x", *sizes])
        print(table(["Build", "Seconds", "Tokens/s", "Against conllu", "Peak memory, GB", "Space, GB"], rows))
        skipgram.write_lemmas(files, folder / "lemmas")
        epoch = skipgram.train(folder / "lemmas", epochs=1)[1]
    print(f"`conllu.parse_incr` read {peer:,.0f} tokens/s. One epoch of gensim's skip-gram took {epoch:.0f} s,")
    print(f"{epoch / seconds['`--contexts window`']:.1f}x the time of the whole window build.")


if __name__ == "__main__":
    main()
