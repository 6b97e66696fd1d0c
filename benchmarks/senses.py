"""Senses beside those that clustering BERT's activations gives, and how often a word of one sense is left whole."""

import time

import numpy as np
import polars as pl
from common import build, command, corpus_files, options, scratch, table
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

import lexspace

# Model-judged to have one sense each. The settings were chosen on other words.
ONE_SENSE = """
    nitrogen penguin monastery tornado enzyme ambassador barley asteroid helicopter museum novelist comet saxophone
    tomato avalanche surgeon pottery humidity vowel malaria locomotive cheese nephew portrait highway referendum
    geometry nectar rifle telescope castle vaccine peninsula orchestra dinosaur passport sediment bishop coal kitchen
    treaty insect pianist drought syllable mosque fossil laboratory shark taxation
""".split()  # noqa: SIM905
BATCH = 32


def by_bert(sentences, positions):
    """The last four layers at the word, and k-means with k from 2 to 7 by silhouette."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    start, vectors = time.process_time(), np.zeros((len(sentences), model.config.hidden_size))
    by_length = np.argsort([len(sentence) for sentence in sentences])
    for rows in np.array_split(by_length, -(-len(sentences) // BATCH)):
        words = [sentences[row].split() for row in rows]
        batch = tokenizer(words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            layers = sum(model(**batch, output_hidden_states=True).hidden_states[-4:])
        for at, row in enumerate(rows):
            vectors[row] = layers[at, slice(*batch.word_to_tokens(at, positions[row]))].mean(dim=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    tries = [KMeans(k, n_init=10, random_state=0).fit_predict(vectors) for k in range(2, 8)]
    return max(tries, key=lambda labels: silhouette_score(vectors, labels)), time.process_time() - start


def by_lexspace(space, word, sentences):
    start = time.process_time()
    return lexspace.senses(space, word, sentences=sentences).lines["sense"].to_list(), time.process_time() - start


def main():
    given = options(__doc__)
    labelled = pl.read_csv(given.data / "senses/coarsewsd-dev.tsv.gz", separator="\t", quote_char=None)
    with scratch() as folder:
        build(corpus_files(given), path := folder / "s")
        command("senses", path, "water")
        space, scores = lexspace.load(path), {"lexspace": [], "BERT base": []}
        groups = labelled.partition_by("word")[: 2 if given.quick else None]
        for own in groups:
            sentences = own["sentence"].to_list()
            found = by_lexspace(space, own["word"][0], sentences), by_bert(sentences, own["position"].to_list())
            for own_scores, (labels, cpu) in zip(scores.values(), found, strict=True):
                own_scores.append((adjusted_rand_score(own["sense"], labels), cpu))
        rows = [
            [name, *(f"{ari:.2f}" for ari, _ in own), np.mean(own, axis=0)[0], f"{np.sum(own, axis=0)[1]:.1f}"]
            for name, own in scores.items()
        ]
        print(table(["ARI", *(own["word"][0] for own in groups), "Mean", "CPU s"], rows))

        split = [word for word in ONE_SENSE if word in space and lexspace.senses(space, word).senses.height > 1]
        print(f"Of {len(ONE_SENSE)} nouns with one sense, {len(ONE_SENSE) - len(split)} get one.", end=" ")
        print(f"These are split: {', '.join(split) or 'none'}.")
        for word in ("bank", "time"):
            print(f"`senses {word}` takes {command('senses', path, word).seconds:.1f} s as a whole process.")


if __name__ == "__main__":
    main()
