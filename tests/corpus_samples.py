"""Small corpora for the tests, model-written or drawn at random."""

import random
from collections import Counter

import lexspace

NOUNS = {
    "animal": ["cat", "dog", "horse", "goat", "sheep"],
    "fruit": ["pear", "plum", "apple", "peach", "cherry"],
    "tool": ["saw", "drill", "hammer", "chisel", "file"],
}
VERBS = {"animal": ["feed", "stroke", "chase"], "fruit": ["peel", "pick", "eat"], "tool": ["sharpen", "oil", "lend"]}
ADJECTIVES = {"animal": ["tame", "hungry"], "fruit": ["ripe", "sweet"], "tool": ["rusty", "blunt"]}
CLASSES = {noun: name for name, nouns in NOUNS.items() for noun in nouns}


def conllu(*sentences):
    """Words are written `form[=lemma]/UPOS[:XPOS]/head/label[/feats]`."""
    blocks = []
    for sentence in sentences:
        lines = []
        for number, word in enumerate(sentence.split(), 1):
            spelling, tags, head, label, *feats = word.split("/")
            form, _, lemma = spelling.partition("=")
            upos, _, xpos = tags.partition(":")
            columns = number, form, lemma or form, upos, xpos or "_", feats[0] if feats else "_", head, label, "_", "_"
            lines.append("\t".join(map(str, columns)) + "\n")
        blocks.append("".join(lines) + "\n")
    return "".join(blocks)


def themed(size, seed=0, swap=()):
    """Sentences in which each class of noun keeps its own company. The two words of `swap` trade places."""
    draw, renamed = random.Random(seed), dict(zip(swap, reversed(swap), strict=True))
    sentences = []
    for _ in range(size):
        kind = draw.choice(list(NOUNS))
        one, other = (renamed.get(noun, noun) for noun in draw.sample(NOUNS[kind], 2))
        verb, adjective = draw.choice(VERBS[kind]), draw.choice([*ADJECTIVES[kind], "old"])
        start = f"We=we/PRON/2/nsubj {verb}/VERB/0/root the/DET/5/det {adjective}/ADJ/5/amod {one}/NOUN/2/obj "
        ending = draw.choice(["", f"and/CCONJ/7/cc {other}/NOUN/5/conj ", "in/ADP/7/case spring/NOUN/2/obl "])
        sentences.append(start + ending + "./PUNCT/2/punct")
    return sentences


def documents(sentences, size=10):
    return "".join(
        f"# newdoc id = d{at // size}\n# genre = {'news' if at // size % 2 else 'blog'}\n"
        + conllu(*sentences[at : at + size])
        for at in range(0, len(sentences), size)
    )


def build_text(folder, text, name="corpus.conllu", **options):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return lexspace.build(path, folder / "built.space", **options)


def triples(space, contexts=None):
    """The counts, by word and context, without parts of speech."""
    counts = Counter()
    for frame in space.triples(lexspace.Recipe(contexts=contexts)):
        for word, context, count in frame.iter_rows():
            counts[word.rpartition("/")[0], context.rpartition("/")[0]] += count
    return counts


def contexts_of(space, word, contexts=None):
    return {context for own, context in triples(space, contexts) if own == word}


def stored_counts(space):
    """The bytes of every file that holds counts."""
    return {path.name: path.read_bytes() for path in space.store.folder.glob("*.npy")}


def zipfian(size, seed=0, capitals=0.1):
    """Sentences over some hundreds of made-up words, from frequent to unique, that bunch by place in the corpus.

    Spellings are shared between parts of speech and differ in case, as a real tagger's are.
    """
    draw = random.Random(seed)
    syllables = [consonant + vowel for consonant in "bdklmnst" for vowel in "aéiou"]
    stems = [first + second for first in syllables for second in syllables[:8]]
    odd = ["#", "NA", "null", '"', "=sum", "x:y", "a,b", "007", "Charles_V", "<b>"]

    def word(pos, at):
        rank = min(int(draw.paretovariate(0.45)) - 1, 250)
        if rank > 30:  # rarer words keep to their own stretch of the corpus
            rank = 30 + (rank + 60 * (4 * at // size)) % 220
        stem = odd[rank - 8] if 8 <= rank < 8 + len(odd) else stems[rank + {"VERB": 3, "ADJ": 40}.get(pos, 0)]
        return stem.capitalize() if pos == "PROPN" or draw.random() < capitals else stem

    sentences = []
    for at in range(size):
        noun, other = (draw.choice(["NOUN", "NOUN", "NOUN", "PROPN"]) for _ in range(2))
        preposition = draw.choice(["in", "of", "with", "by"])
        rows = [
            (word(noun, at), noun, 2, "nsubj"),
            (word("VERB", at), "VERB", 0, "root"),
            (word("ADJ", at), "ADJ", 4, "amod"),
            (word("NOUN", at), "NOUN", 2, "obj"),
            *draw.choice(
                [
                    [("and", "CCONJ", 6, "cc"), (word(other, at), other, 4, "conj")],
                    [(",", "PUNCT", 6, "punct"), (word(other, at), other, 4, "appos")],
                    [(preposition, "ADP", 6, "case"), (word(other, at), other, draw.choice([2, 4]), "obl")],
                    [(word("ADV", at), "ADV", 2, "advmod")],
                ]
            ),
        ]
        lines = [
            f"{n}\t{w}\t{w}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n" for n, (w, pos, head, label) in enumerate(rows, 1)
        ]
        sentences.append("# newdoc\n" * (at % 25 == 0) + "".join(lines) + "\n")
    return "".join(sentences)


TOPICS = {
    "bird": "heron nest marsh wing feather egg stork flock",
    "site": "steel tower lift cargo dock load winch barge",
    "music": "violin bow concert tune string cello stage choir",
    "food": "bread oven flour soup bake salt cook spoon",
}
TOPICS = {name: words.split() for name, words in TOPICS.items()}


def topical(size, seed=0, birds=0.6):
    """Documents of one topic each. "crane" is a bird in this share of its documents, and a machine in the others."""
    draw, blocks = random.Random(seed), []
    for at in range(size):
        topic = draw.choice(["music", "food", "bird" if draw.random() < birds else "site"])
        blocks.append(f"# newdoc id = d{at}\n# topic = {topic}\n# half = {at % 2}\n")
        for _ in range(3):
            subject, verb, thing, place = draw.sample(TOPICS[topic], 4)
            if topic in ("bird", "site") and draw.random() < 0.4:
                subject = draw.choice(["crane", "cranes=crane"])
            sentence = f"The=the/DET/2/det {subject}/NOUN/3/nsubj {verb}/VERB/0/root {thing}/NOUN/3/obj"
            blocks.append(conllu(f"{sentence} in/ADP/6/case {place}/NOUN/3/obl ./PUNCT/3/punct"))
    return "".join(blocks)
