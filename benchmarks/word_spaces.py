"""The default recipe beside the paper's, gensim's skip-gram and spaCy's vectors, on word classes and ratings."""

import numpy as np
import skipgram
from common import build, command, corpus_files, options, scratch, table

import lexspace

LISTS = {
    "wordnet-dev": "wordnet-dev", "BLESS": "bless200", "AP-402": "ap402",
    "ESSLLI nouns": "esslli44", "ESSLLI verbs": "esslli-verbs45",
}  # fmt: skip
RATINGS = {"SimLex-999": "simlex999.txt", "WordSim-353": "wordsim353.tsv", "MEN": "men.csv"}
PARTS = {
    "the default": {},
    "PPMI in place of `dpmi`": {"weight": "ppmi"},
    "with the hidden contexts IX to XII": {"contexts": "syntax"},
    "without kin": {"kin": 0},
    "without the SVD": {"dimensions": 0},
    "the SVD alone": {"first_order": 0},
    "without centring": {"centre": False},
    "without voting": {"restarts": 1},
}


def purity(given, space, name, recipe):
    if recipe == "paper" and "verbs" in name:  # its contexts are all of nouns
        return ""
    path, seeds = given.data / "categories" / f"{name}.tsv", range(2 if given.quick else 10)
    found = [lexspace.cluster(space, path, recipe=recipe, seed=seed).purity for seed in seeds]
    return f"{np.mean(found):.3f} ± {np.std(found):.3f}"


def spearman(given, space, name, recipe):
    return lexspace.evaluate(space, given.data / "similarity" / name, recipe=recipe).spearman


def main():
    given = options(__doc__)
    files = corpus_files(given)
    with scratch() as folder:
        build(files[:1], small := folder / "small")
        cpu = build(files, space := folder / "s").cpu + command("export", space, folder / "vectors.npz").cpu
        skipgram.write_lemmas(files, folder / "lemmas")
        trained, _, peer_cpu = skipgram.train(folder / "lemmas", epochs=5)
        ours = lexspace.load(space)
        contenders = [
            ("lexspace, default", ours, "default", f"{cpu:.0f}"),
            ("its exported dense vectors", lexspace.load(folder / "vectors.npz"), "default", ""),
            ("lexspace, `--recipe paper`", ours, "paper", ""),
            (
                "gensim skip-gram",
                lexspace.Space.from_arrays(trained.index_to_key, trained.vectors),
                "default",
                f"{peer_cpu:.0f}",
            ),
            ("`en_core_web_lg`", lexspace.load("spacy:en_core_web_lg"), "default", ""),
        ]
        rows = [
            [
                name,
                *(purity(given, own, file, recipe) for file in LISTS.values()),
                *(spearman(given, own, file, recipe) for file in RATINGS.values()),
                seconds,
            ]
            for name, own, recipe, seconds in contenders
        ]
        print(table(["Vectors", *LISTS, *RATINGS, "CPU s"], rows))

        def tuning(name, own, recipe):
            scores = (purity(given, own, file, recipe) for file in ("wordnet-dev", "bless-dev"))
            return [name, *scores, spearman(given, own, "men.csv", recipe)]

        rows = [tuning(name, ours, lexspace.Recipe(**parts)) for name, parts in PARTS.items()]
        rows += [
            tuning(f"{recipe}, on one million tokens", lexspace.load(small), recipe) for recipe in ("default", "paper")
        ]
        print("What each part of the default recipe is worth, on the sets that it was tuned on:\n")
        print(table(["Recipe", "wordnet-dev", "bless-dev", "MEN"], rows))


if __name__ == "__main__":
    main()
