"""The explorer's views of one space: from a query to a page."""

from collections.abc import Callable
from dataclasses import asdict, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from lexspace.clustering.classes import cluster
from lexspace.corpus.conditions import as_mapping, read_conditions
from lexspace.corpus.tags import word_class
from lexspace.errors import LexspaceError, UnknownWordError
from lexspace.inputs.word_lists import parse_word_list
from lexspace.lexicon.concordance import lines
from lexspace.lexicon.frequencies import frequency
from lexspace.lexicon.frequency_lists import words
from lexspace.lexicon.sense_lists import senses
from lexspace.lexicon.sketching import sketch
from lexspace.notes import collecting
from lexspace.search.queries import is_pattern
from lexspace.space.base import Space
from lexspace.views.blocks import Block, Concordance, Facts, Note, Page, Span, Text, link
from lexspace.views.explorer.filters import Filters
from lexspace.views.explorer.query import LONGEST_FIELD, MOST_ROWS, Query
from lexspace.views.html import render
from lexspace.views.pages import page_of
from lexspace.views.pages import phrases as say
from lexspace.views.pages.words import ORDERS, like_and_related

MOST_WORDS = 5000
_LINES, _NEIGHBOURS, _COLLOCATES, _ROWS = 20, 20, 10, 200
_TABS = {
    "sketch": "Sketch",
    "senses": "Senses",
    "similar": "Similar",
    "contrast": "Contrast",
    "lines": "Lines",
    "frequency": "Frequency",
}
_ADVICE = "No word is spelt nearly like it. Try its base form, or only its start."
_FOR_ANY_QUERY = ("sketch", "lines", "frequency")
_UNFILTERED = ("similar", "senses", "cluster")


class Site:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.views: dict[str, Callable[[Query], Page]] = {"": self._home, "cluster": self._cluster}
        self.views["similar"] = self._similar
        if space.has_counts:
            self.views |= {"sketch": self._sketch, "contrast": self._contrast, "words": self._words}
        if space.has_sentences:
            self.views |= {"lines": self._lines, "frequency": self._frequency, "senses": self._senses}
        self._filters = Filters.of(space)
        self._first_view = "sketch" if "sketch" in self.views else "similar"
        self._common = [word for word in space.suggest("", 50) if word.isalnum()]

    def prepare(self) -> None:
        """Ask each view once, so that caches, compiled code and templates are ready for the user's first question."""
        query = Query(word=self._common[-1] if self._common else "", words="\n".join(self._common[-6:]))
        for view in self.views:
            self.answer(view, query)
        entries = [match.entries[0] for word in self._common if (match := self.space.lookup([word])[0])]
        for entry in {word_class(entry.pos): entry for entry in entries}.values():  # each has its own neighbours
            self.answer("similar", Query(word=say.key(entry.spelling, entry.pos)))

    def answer(self, view: str, query: Query) -> tuple[HTTPStatus, str]:
        if view == "search":
            view = self._view_for(query.word) if query.word or not query.where else "words"
        if view not in self.views:
            lacking = "sentences" if view in ("lines", "frequency", "senses") else "named contexts"
            reason = f"This space holds no {lacking}, so it has no such view." if view in _TABS else ""
            return HTTPStatus.NOT_FOUND, self.notice("No such page", reason)
        view = "" if view in _TABS and not query.word else view
        try:
            status, page = HTTPStatus.OK, self.views[view](query)
        except UnknownWordError as error:
            status, page = HTTPStatus.NOT_FOUND, self._unknown(error, view, query)
        except LexspaceError as error:
            status, page = HTTPStatus.BAD_REQUEST, Page("No answer", "", [Note(say.sentence(str(error)), True)])
        if query.where and view in _UNFILTERED:
            page = replace(page, blocks=[*page.blocks, Note("This view goes by the whole corpus, not the subcorpus.")])
        return status, self._render(page, view, query, has_tabs=status == HTTPStatus.OK and not query.also)

    def notice(self, title: str, message: str) -> str:
        blocks = [Note(say.sentence(message), True)] if message else []
        return self._render(Page(title, "", blocks), "notice", Query())

    def _view_for(self, typed: str) -> str:
        """A word that has company gets its sketch. A phrase, a pattern or a function word gets its lines."""
        if "lines" not in self.views:
            return self._first_view
        if is_pattern(typed):
            return "lines"
        match = self.space.lookup([typed])[0]
        return "sketch" if match and not match.entries[0].occurrences else "lines"

    def _render(self, page: Page, view: str, query: Query, has_tabs: bool = False) -> str:
        shown = _FOR_ANY_QUERY if is_pattern(query.word) else _TABS
        tabs = [
            Span(_TABS[own], "strong" if own == view else "", link(own, word=query.word))
            for own in shown
            if has_tabs and view in _TABS and own in self.views
        ]
        return render(
            "explorer.html",
            views=[*self.views, "search"],
            kept=query.where,
            page=page,
            view=view,
            query=query,
            tabs=tabs if len(tabs) > 1 else [],
            filters=self._filters,
            orders=ORDERS,
            longest_word=LONGEST_FIELD,
            search_view=view if view in ("similar", "senses", "frequency") else "search",
            space_name=Path(self.space.name).name,
        )

    def _unknown(self, error: UnknownWordError, view: str, query: Query) -> Page:
        field = "other" if error.word == query.other else "word"
        typed = error.word
        if typed is None or typed not in (query.word, query.other):
            return Page("No answer", "", [Note(say.sentence(str(error)), True)])
        asked = {"word": query.word, "other": query.other}
        near = [Span(word, link=link(view, **(asked | {field: word}))) for word in self.space.suggest(typed, 10)]
        advice: Block = Facts([("", say.listed(near))], "Did you mean") if near else Note(_ADVICE)
        return Page(typed, "is not in this space.", [advice])

    def _home(self, query: Query) -> Page:
        page = page_of(self.space.info())
        common = say.listed(Span(word, link=link(self._first_view, word=word)) for word in self._common)
        start = Facts([("Type a word above, or take one of these", common)], "Look a word up")
        return replace(page, title=Path(page.title).name, blocks=[page.blocks[0], start, *page.blocks[1:]])

    def _sketch(self, query: Query) -> Page:
        top = query.top or _COLLOCATES
        found = sketch(self.space, query.word, where=query.where, sense=query.sense, k=query.k, top=top)
        longest = max(found.collocates["relation"].unique_counts(), default=0)
        return _with_more(page_of(found), "sketch", query, top, longest, "collocates of each relation")

    def _senses(self, query: Query) -> Page:
        return page_of(senses(self.space, query.word, query.k))

    def _similar(self, query: Query) -> Page:
        top = query.top or _NEIGHBOURS
        like = self.space.most_similar(query.word, top)
        if self.space.has_counts:
            page = like_and_related(like, self.space.most_similar(query.word, top, recipe="topic"))
        else:
            page = page_of(like)
        return _with_more(page, "similar", query, top, len(like), "neighbours")

    def _contrast(self, query: Query) -> Page:
        entry = self.space.find(query.word).entries[0]
        pos = word_class(entry.pos)
        if query.other:
            # The user comes from this word's page, so it keeps its part of speech unless the other names one.
            is_free = entry.occurrences or "/" in query.word + query.other
            word = query.word if is_free else say.key(query.word, pos)
            return page_of(sketch(self.space, word, query.other, where=query.where))
        near = dict(iter(self.space.most_similar(query.word, _NEIGHBOURS)))
        others = [Span(word, link=link("contrast", word=query.word, other=say.key(word, pos))) for word in near]
        blocks = [Facts([("", say.listed(others))], "Or take a similar word")] if others else []
        return Page(f"{say.bare(query.word, pos)} and …", "What two words share, and what sets them apart", blocks)

    def _lines(self, query: Query) -> Page:
        relation, collocate = self._split(query.context) if query.context else (query.relation, query.collocate)
        if query.also:
            return self._lines_of_several([query.word, *query.also], query.where, relation, collocate)
        chosen: dict[str, Any] = {"relation": relation, "collocate": collocate, "sort": query.sort or None}
        chosen |= {"sense": query.sense, "k": query.k}
        found = lines(self.space, query.word, where=query.where, context=1, limit=_LINES, offset=query.offset, **chosen)
        last = max(found.total - 1, 0) // _LINES * _LINES
        steps = {"First": 0, "Previous": max(query.offset - _LINES, 0), "Next": query.offset + _LINES, "Last": last}
        pager = [
            Span(name, link=link("lines", word=query.word, offset=offset, **chosen))
            for name, offset in steps.items()
            if offset != query.offset and offset <= last
        ]
        page = page_of(found)
        if not pager:
            return page
        return replace(page, blocks=[*page.blocks, Note(say.listed(pager, between=" · "))])

    def _frequency(self, query: Query) -> Page:
        found = frequency(self.space, query.word, query.by or self._filters.usual_key, where=query.where)
        if found.kind == "time":
            return page_of(found)
        top = query.top or _ROWS
        page = page_of(replace(found, rows=found.rows.head(top)))
        return _with_more(page, "frequency", query, top, found.rows.height, "values")

    def _words(self, query: Query) -> Page:
        against = as_mapping(read_conditions(query.against, "the other subcorpus")) or None  # never a file's name
        options: dict[str, Any] = {"pos": query.pos, "phrases": bool(query.phrases), "where": query.where}
        top = query.top or _ROWS
        found = words(self.space, top=top, against=against, **options)
        return _with_more(page_of(found), "words", query, top, found.words.height, "words")

    def _lines_of_several(self, names: list[str], where: list[str], relation: str, collocate: str) -> Page:
        blocks: list[Block] = []
        limit = max(_LINES // len(names), 3)
        for word in names:
            found = lines(self.space, word, where=where, relation=relation, collocate=collocate, limit=limit)
            if found.total:
                everything = link("lines", word=word, relation=relation, collocate=collocate)
                title: Text = [say.bare(word), "  ", Span(say.counted(found.total, "line"), "quiet", everything)]
                blocks.append(Concordance(say.sentences(found.batches), title=title))
        return Page(f"… + {collocate}", relation, blocks or [Note("None of these words has this context.")])

    def _split(self, context: str) -> tuple[str, str]:
        """A relation's name and a collocate may both hold a colon."""
        relations = self.space.counted("showing lines").counts.relations
        name = max((r.name for r in relations if context.startswith(f"{r.name}:")), key=len, default=None)
        if name is None:
            raise LexspaceError(f"this space has no context {context!r}.")
        return name, context[len(name) + 1 :]

    def _cluster(self, query: Query) -> Page:
        if not query.words.strip():
            return Page("Cluster a list", "Which of these words belong together, and why?", [])
        with collecting() as notes:
            listed = parse_word_list(query.words)
        if len(listed.words) > MOST_WORDS:
            raise LexspaceError(f"the explorer clusters up to {MOST_WORDS:,} words. For more, use lexspace cluster.")
        keys = {m.name: say.key(m.name, m.entries[0].pos) for m in self.space.lookup(listed.words) if m}
        classes = cluster(self.space, listed, query.k)
        classes = replace(classes, notes=[*notes, *classes.notes])
        return page_of(classes, keys=keys, view=self._first_view)


def _with_more(page: Page, view: str, query: Query, top: int, found: int, things: str) -> Page:
    """A list that may go on says so, and leads to more of it."""
    if found < top:
        return page
    more = Span("Show more", link=link(view, **(asdict(query) | {"top": min(5 * top, MOST_ROWS)})))
    note = Note([f"These are the first {top:,} {things}. ", more if top < MOST_ROWS else "The command gives all."])
    return replace(page, blocks=[*page.blocks, note])
