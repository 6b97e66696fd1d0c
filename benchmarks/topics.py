"""Topic vectors beside gensim's skip-gram with a wide window, on rated pairs."""

import skipgram
from common import build, command, corpus_files, options, scratch, table

import lexspace

RATINGS = {"MEN": "men.csv", "WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}


def correlations(given, space, recipe):
    return [
        lexspace.evaluate(space, given.data / "similarity" / name, recipe=recipe).spearman for name in RATINGS.values()
    ]


def main():
    given = options(__doc__)
    files = corpus_files(given)
    with scratch() as folder:
        skipgram.write_lemmas(files, folder / "lemmas")
        trained, _, peer_cpu = skipgram.train(folder / "lemmas", epochs=5, window=10)
        peer = lexspace.Space.from_arrays(trained.index_to_key, trained.vectors)
        build_cpu = build(files, space := folder / "s").cpu
        topic_cpu = command("similar", space, "water", "--recipe", "topic").cpu
        rows = [
            [
                "`--recipe topic`",
                *correlations(given, space, "topic"),
                f"{topic_cpu:.0f}, after a build of {build_cpu:.0f}",
            ],
            ["gensim skip-gram, window 10", *correlations(given, peer, None), f"{peer_cpu:.0f}"],
        ]
        print(table(["Vectors", *RATINGS, "CPU s"], rows))


if __name__ == "__main__":
    main()
