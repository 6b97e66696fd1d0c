"""Random corpora as plain Python, random queries, and the naive answers to those."""

import random
import re
from typing import NamedTuple

LEXICON = [
    ("the", "the", "DET", "DT", "_"),
    ("The", "the", "DET", "DT", "_"),
    ("bank", "bank", "NOUN", "NN", "Number=Sing"),
    ("banks", "bank", "NOUN", "NNS", "Case=Nom|Number=Plur"),
    ("banks", "bank", "VERB", "VBZ", "_"),
    ("Banks", "Banks", "PROPN", "NNP", "Number=Sing"),
    ("York", "York", "PROPN", "NNP", "Number=Sing"),
    ("went", "go", "VERB", "VBD", "Tense=Past"),
    ("go", "go", "VERB", "VB", "_"),
    ("is", "be", "VERB", "VBZ", "_"),
    ("up", "up", "ADP", "RP", "_"),
    ("old", "old", "ADJ", "JJ", "_"),
    ("école", "école", "NOUN", "NN", "_"),
    ("?", "?", "PUNCT", ".", "_"),
]
LABELS = ["nsubj", "obj", "amod", "compound", "compound:prt", "flat", "conj", "det"]
VALUES = {
    "word": ["bank", "banks", "the", "went", "b.*", ".*s", "the|old", r"\?", "école", "none"],
    "lemma": ["bank", "go", "the", "be", "York", "[bg].*"],
    "pos": ["NOUN", "VERB", "ADJ", "PROPN|NOUN", "DET"],
    "tag": ["NN", "NN.*", "VB.?", "DT"],
    "feats": [".*Plur.*", "Number=Sing", "_"],
    "deprel": ["obj", "nsubj|obj", "compound.*", "root"],
}


class Word(NamedTuple):
    word: str
    lemma: str
    pos: str
    tag: str
    feats: str
    head: int
    deprel: str


class Sentence(NamedTuple):
    words: list[Word]
    metadata: dict[str, object]

    @property
    def text(self):
        return " ".join(word.word for word in self.words)


def random_corpus(size, seed):
    draw, sentences = random.Random(seed), []
    for number in range(size):
        if number % 7 == 0:
            metadata = {
                "id": f"d{number}",
                "genre": draw.choice(["news", "blog", "law"]),
                "year": draw.randint(1998, 2003),
            }
        length = draw.randint(1, 12)
        order = draw.sample(range(1, length + 1), length)
        heads = {order[0]: 0} | {word: draw.choice(order[: at + 1]) for at, word in enumerate(order[1:])}
        labels = {word: draw.choice(LABELS) if head else "root" for word, head in heads.items()}
        words = [Word(*draw.choice(LEXICON), heads[at], labels[at]) for at in range(1, length + 1)]
        sentences.append(Sentence(words, metadata))
    return sentences


def as_conllu(sentences):
    lines, last = [], None
    for sentence in sentences:
        if sentence.metadata is not last:
            last = sentence.metadata
            lines += [f"# {'newdoc ' * (key == 'id')}{key} = {value}" for key, value in last.items()]
        lines += ["\t".join(map(str, (at, *word, "_", "_"))) for at, word in enumerate(sentence.words, 1)]
        lines.append("")
    return "\n".join(lines) + "\n"


def random_test(draw, depth=0):
    """A condition in CQL, and as a function of a `Word`."""
    kind = draw.choice(["value"] * (4 + 9 * depth) + ["&", "|", "!"])
    if kind == "!":
        text, holds = random_test(draw, depth + 1)
        return f"!({text})", lambda word: not holds(word)
    if kind != "value":
        (one, first), (other, second) = random_test(draw, depth + 1), random_test(draw, depth + 1)
        combine = all if kind == "&" else any
        return f"({one} {kind} {other})", lambda word: combine([first(word), second(word)])
    name = draw.choice(list(VALUES))
    value, is_negated, any_case = draw.choice(VALUES[name]), draw.random() < 0.2, draw.random() < 0.2
    pattern = re.compile(value, re.IGNORECASE if any_case else 0)
    text = f'{name}{"!" * is_negated}="{value}"{"%c" * any_case}'
    return text, lambda word: bool(pattern.fullmatch(getattr(word, name))) != is_negated


def random_pattern(draw, depth=0):
    """A pattern in CQL, and a function from words and some starts to all the places where it could stop."""
    kind = draw.choice(["token"] * (1 + 3 * depth) + ["sequence"] * 3 + ["choice", "repeat", "repeat"])
    if kind == "token" or depth > 2:
        text, holds = ("", lambda word: True) if draw.random() < 0.15 else random_test(draw)
        return f"[{text}]", lambda words, starts: {at + 1 for at in starts if at < len(words) and holds(words[at])}
    (one, first), (other, second) = random_pattern(draw, depth + 1), random_pattern(draw, depth + 1)
    if kind == "sequence":
        return f"{one} {other}", lambda words, starts: second(words, first(words, starts))
    if kind == "choice":
        return f"({one} | {other})", lambda words, starts: first(words, starts) | second(words, starts)
    signs = {"?": (0, 1), "*": (0, 20), "+": (1, 20), "{2}": (2, 2), "{0,3}": (0, 3), "{2,}": (2, 20), "{1,2}": (1, 2)}
    sign = draw.choice(list(signs))

    def repeated(words, starts):
        stops = set()
        for count in range(signs[sign][1] + 1):
            if count >= signs[sign][0]:
                stops |= starts
            starts = first(words, starts)
        return stops

    return f"({one}){sign}", repeated


def naive_matches(sentences, stops_of):
    """(left, node, text) of the shortest match from each start, less those that lie inside another."""
    found = []
    for sentence in sentences:
        words = sentence.words
        spans = [(start, min(stops)) for start in range(len(words)) if (stops := stops_of(words, {start}))]
        for start, stop in spans:
            if not any(other < start and other_stop >= stop for other, other_stop in spans):
                forms = [word.word for word in words]
                found.append((" ".join(forms[:start]), " ".join(forms[start:stop]), sentence.text))
    return found


def shown(lines):
    return [(left.strip(), node, text) for left, node, text in lines.lines.select("left", "node", "text").iter_rows()]
