"""From the parsed corpus to the first neighbours of a noun, a verb and an adjective, and a sketch."""

from building import read_with_conllu
from common import build, command, corpus_files, disk, options, scratch, table, timed

import lexspace

QUESTIONS = [("similar", "violin"), ("similar", "eat"), ("similar", "strong"), ("sketch", "tea")]


def main():
    files = corpus_files(options(__doc__))
    seconds, tokens = timed(read_with_conllu, files[-1])
    with scratch() as folder:
        space, work = folder / "s", folder / "s.work"
        build(files[:1], space)
        command("similar", space, "time")  # compiles, if that is still to do
        steps = {"`build`": build(files, space).seconds}
        steps |= {f"`{name} {word}`": command(name, space, word).seconds for name, word in QUESTIONS}
        peer = seconds / tokens * lexspace.load(space).info().tokens
        total, cache = sum(steps.values()), disk(space / "cache")
        sizes = [disk(space) - cache, cache, disk(space, work) - disk(space)]
    print(table([*steps, "In all"], [[f"{spent:.1f} s" for spent in (*steps.values(), total)]]))
    print(
        f"That is {peer / total:.1f}x as fast as `conllu` only reads the corpus. It leaves {sum(sizes) / 1e9:.2f} GB:"
    )
    print("{:.2f} in the space, {:.2f} in its cache and {:.2f} in its work folder.".format(*(s / 1e9 for s in sizes)))


if __name__ == "__main__":
    main()
