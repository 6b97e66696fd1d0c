"""The page of a clustering."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from lexspace.views.blocks import Block, Cards, Column, Facts, Figure, Note, Page, Span, TableBlock, Text, Tree, link
from lexspace.views.figures.clusters import MOST_DRAWN, confusion, word_map
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import context_legend, gloss, legend

if TYPE_CHECKING:
    from lexspace.clustering.classes import Classes

_MOST_CLUSTERS, _MOST_WORDS = 300, 200  # the rest are for --json and --csv
_MOST_QUOTED = 20
_FEATURES = "Each has its share of the cluster's vector, and how many of the words have it."


def classes(result: "Classes", tree: bool = True, keys: Mapping[str, str] | None = None, view: str = "sketch") -> Page:
    """A word links to the explorer's `view`, under its name in `keys`, which holds the list's part of speech."""
    clusters, scored = result.clusters.to_dicts(), result.purity is not None
    blocks: list[Block] = []
    if scored:
        purity = say.fixed(result.purity)
        if result.missing:
            purity += f" ({say.fixed(result.purity_found)} of the words found)"
        blocks.append(Facts([("purity", purity), ("entropy", say.fixed(result.entropy))]))
        blocks.append(legend(gloss("purity", "entropy")))
    blocks += say.lookup_notes(result.missing, result.approximate)
    drawn = clusters[:MOST_DRAWN]
    cut = f" Only the {MOST_DRAWN} tightest clusters are drawn." if len(clusters) > MOST_DRAWN else ""
    caption = "Similar clusters lie near each other, and each begins with its most central words."
    if scored:
        caption += " Misplaced words are in italics."
    blocks.append(Figure("Map", partial(word_map, drawn), caption + cut))
    blocks.append(Cards([_card(cluster, keys or {}, view) for cluster in clusters[:_MOST_CLUSTERS]]))
    if len(clusters) > _MOST_CLUSTERS:
        blocks.append(Note(f"These are the {_MOST_CLUSTERS} tightest clusters. --json and --csv give all."))
    features = [feature for own in clusters[:_MOST_CLUSTERS] for feature in own["descriptive"] + own["discriminating"]]
    blocks.append(legend(gloss("descriptive", "discriminating"), _FEATURES) if result.explained else say.DENSE)
    blocks += context_legend(feature["context"] for feature in features)
    blocks.append(legend(gloss("ISim", "ESim"), f"I2 is {say.fixed(result.i2, 2)}.", gloss("I2")))
    if scored:
        counts = Counter(result.words.select("cluster", "class").iter_rows())
        blocks.append(Figure("Clusters against known classes", partial(confusion, drawn, counts), cut))
    if scored and result.words["misplaced"].any():
        blocks.append(_misplaced(result, clusters))
    if tree and 1 < len(clusters) <= _MOST_CLUSTERS:
        blocks.append(_tree(result, clusters))
    title = f"{say.counted(result.words.height, 'word')} in {say.counted(len(clusters), 'cluster')}"
    how = "the number of clusters was chosen to fit the words" if result.chose_k else ""
    return Page(title, how, blocks)


def _card(cluster: dict[str, Any], keys: Mapping[str, str], view: str) -> Facts:
    members = [keys.get(word, word) for word in cluster["words"]]
    words = (Span(word, link=link(view, word=key)) for word, key in zip(cluster["words"], members, strict=True))
    pairs: list[tuple[str, Text]] = [("words", say.listed(words, _MOST_WORDS))]
    for kind in ("descriptive", "discriminating"):
        parts: list[str | Span] = []
        for feature in cluster[kind]:
            first, *others = (keys.get(word, word) for word in feature["words"][:_MOST_QUOTED])
            lines = link("lines", word=first, also=others, context=feature["context"])
            figures = f" {feature['share']:.1%} ({feature['members']:,}/{cluster['size']:,})"
            unbroken = figures.replace(" ", "\N{NO-BREAK SPACE}")
            parts += [", ", Span(feature["context"], link=lines), Span(unbroken, "quiet")]
        if parts:
            pairs.append((kind, parts[1:]))
    if "class" in cluster:
        scores = f" · purity {say.fixed(cluster['purity'], 2)}, entropy {say.fixed(cluster['entropy'], 2)}"
        pairs.append(("class", [cluster["class"], Span(scores, "quiet")]))
        if cluster["misplaced"]:
            pairs.append(("misplaced", say.listed((Span(word, "bad") for word in cluster["misplaced"]), _MOST_WORDS)))
    size = say.counted(cluster["size"], "word")
    figures = f"{size}, ISim {say.fixed(cluster['isim'])}, ESim {say.fixed(cluster['esim'])}"
    return Facts(pairs, [_name(cluster), "  ", Span(figures, "quiet")])


def _name(cluster: dict[str, Any]) -> str:
    return f"{cluster['cluster']}. {cluster['name']}"


def _misplaced(result: "Classes", clusters: list[dict[str, Any]]) -> TableBlock:
    wrong = result.words.filter("misplaced").sort("class", "word")

    def place(number: int) -> Text:
        return [_name(clusters[number - 1]), Span(f" ({clusters[number - 1]['class']})", "quiet")]

    rows = (
        [
            row["word"],
            row["class"],
            *map(place, (row["cluster"], row["runner_up"])),
        ]
        for row in wrong.iter_rows(named=True)
    )
    columns = [Column("word"), Column("its class"), Column("put in", "prose"), Column("next nearest", "prose")]
    return TableBlock("Misplaced words", columns, rows, wrong.height, brief=0)


def _tree(result: "Classes", clusters: list[dict[str, Any]]) -> Tree:
    """A node is a cluster, with the number of its bisections that lie above the node."""
    children = defaultdict(list)
    for parent, child in result.tree.iter_rows():
        children[parent].append(child)
    lines: list[tuple[str, Text]] = []
    waiting = [(result.tree["parent"][0], 0, "", "")]
    while waiting:
        number, done, branches, below = waiting.pop()
        if done == len(children[number]):
            cluster = clusters[number - 1]
            lines.append((branches + "─ ", [_name(cluster), Span(f" ({cluster['size']:,})", "quiet")]))
        else:
            waiting.append((children[number][done], 0, below + "└─", below + "  "))
            waiting.append((number, done + 1, branches + "┬─", below + "│ "))
    return Tree("Tree of bisections", lines)
