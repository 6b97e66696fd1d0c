"""The same sentence gives the same contexts in every label scheme."""

import pytest
from corpus_samples import build_text, conllu, contexts_of, triples

import lexspace

# context, what "human" gets in it, then the sentence in Universal Dependencies and in spaCy's labels
TWELVE = [
    ("I", "subject_of:die", "All/DET/2/det humans=human/NOUN/3/nsubj die/VERB/0/root", None),
    ("II", "object_of:create",
     "Gods=god/NOUN/2/nsubj created=create/VERB/0/root humans=human/NOUN/2/obj",
     "Gods=god/NOUN/2/nsubj created=create/VERB/0/ROOT humans=human/NOUN/2/dobj"),
    ("II", "object_of:create",
     "Humans=human/NOUN/3/nsubj:pass were=be/AUX/3/aux:pass created=create/VERB/0/root by/ADP/5/case gods=god/NOUN/3/obl",
     "Humans=human/NOUN/3/nsubjpass were=be/AUX/3/auxpass created=create/VERB/0/ROOT by/ADP/3/agent gods=god/NOUN/4/pobj"),
    ("III", "adjective:young", "young/ADJ/2/amod humans=human/NOUN/0/root", None),
    ("IV", "possesses:eye",
     "the/DET/2/det human/NOUN/4/nmod:poss 's/PART/2/case eyes=eye/NOUN/0/root",
     "the/DET/2/det human/NOUN/4/poss 's/PART/2/case eyes=eye/NOUN/0/ROOT"),
    ("V", "modifies:body", "the/DET/3/det human/NOUN/3/compound body/NOUN/0/root", None),
    ("VI", "and_or:animal",
     "humans=human/NOUN/0/root and/CCONJ/3/cc animals=animal/NOUN/1/conj",
     "humans=human/NOUN/0/ROOT and/CCONJ/1/cc animals=animal/NOUN/1/conj"),
    ("VII", "is_a:species",
     "Humans=human/NOUN/5/nsubj are=be/AUX/5/cop the/DET/5/det only/ADJ/5/amod species/NOUN/0/root",
     "Humans=human/NOUN/2/nsubj are=be/AUX/0/ROOT the/DET/5/det only/ADJ/5/amod species/NOUN/2/attr"),
    ("VIII", "is:fallible",
     "Humans=human/NOUN/3/nsubj are=be/AUX/3/cop fallible/ADJ/0/root",
     "Humans=human/NOUN/2/nsubj are=be/AUX/0/ROOT fallible/ADJ/2/acomp"),
    ("IX", "complement_of:mind",
     "the/DET/2/det mind/NOUN/0/root of/ADP/4/case humans=human/NOUN/2/nmod",
     "the/DET/2/det mind/NOUN/0/ROOT of/ADP/2/prep humans=human/NOUN/3/pobj"),
    ("X", "complement_is:corrupt",
     "The/DET/2/det nature/NOUN/6/nsubj of/ADP/4/case humans=human/NOUN/2/nmod is=be/AUX/6/cop corrupt/ADJ/0/root",
     "The/DET/2/det nature/NOUN/5/nsubj of/ADP/2/prep humans=human/NOUN/3/pobj is=be/AUX/0/ROOT corrupt/ADJ/5/acomp"),
    ("XI", "complement_is_a:infection",
     "diseases=disease/NOUN/5/nsubj of/ADP/3/case humans=human/NOUN/1/nmod are=be/AUX/5/cop infection/NOUN/0/root",
     "diseases=disease/NOUN/4/nsubj of/ADP/1/prep humans=human/NOUN/2/pobj are=be/AUX/0/ROOT infection/NOUN/4/attr"),
    ("XII", "compound_and_or:reproduction",
     "human/NOUN/2/compound body/NOUN/0/root and/CCONJ/4/cc reproduction/NOUN/2/conj",
     "human/NOUN/2/compound body/NOUN/0/ROOT and/CCONJ/2/cc reproduction/NOUN/2/conj"),
]  # fmt: skip


@pytest.mark.parametrize(("context", "expected", "ud", "spacy"), TWELVE, ids=[row[0] for row in TWELVE])
def test_the_papers_examples(tmp_path, context, expected, ud, spacy):
    space = build_text(tmp_path, conllu(ud))
    assert contexts_of(space, "human", context) == {expected}
    in_ud = triples(space)
    assert triples(build_text(tmp_path, conllu(spacy or ud.replace("root", "ROOT")))) == in_ud


def test_malt_labels_with_treetagger_tags(tmp_path):
    ud = conllu(
        "The/DET/2/det farmer/NOUN/5/nmod:poss 's/PART/2/case young/ADJ/5/amod dogs=dog/NOUN/9/nsubj:pass "
        "and/CCONJ/7/cc cats=cat/NOUN/5/conj were=be/AUX/9/aux:pass fed=feed/VERB/0/root by/ADP/12/case "
        "Ada/PROPN/12/compound Lovelace/PROPN/9/obl:agent in/ADP/15/case stone/NOUN/15/compound barns=barn/NOUN/9/obl",
        "Dogs=dog/NOUN/3/nsubj are=be/AUX/3/cop loyal/ADJ/0/root",
    )
    malt = """The the DT 1 2 NMOD|farmer farmer NN 2 5 NMOD|'s 's POS 3 2 NMOD|young young JJ 4 5 NMOD
        |dogs dog NNS 5 8 SBJ|and and CC 6 5 CC|cats cat NNS 7 5 COORD|were be VBD 8 0 ROOT|fed feed VVN 9 8 VC
        |by by IN 10 9 LGS|Ada Ada NP 11 12 NMOD|Lovelace Lovelace NP 12 10 PMOD|in in IN 13 9 ADV
        |stone stone NN 14 15 NMOD|barns barn NNS 15 13 PMOD|</s>|<s>
        |Dogs dog NNS 1 2 SBJ|are be VBP 2 0 ROOT|loyal loyal JJ 3 2 PRD|</s>"""
    vertical = "<s>\n" + "".join("\t".join(line.split()) + "\n" for line in malt.split("|"))
    expected = triples(build_text(tmp_path, ud))
    assert {("cat", "object_of:feed"), ("Ada Lovelace", "subject_of:feed"), ("feed", "X_in:barn")} <= set(expected)
    assert triples(build_text(tmp_path, vertical, "corpus.vrt")) == expected


def test_tiger_labels(tmp_path):
    ud = conllu(
        "Junge=jung/ADJ/2/amod Hunde=Hund/NOUN/10/nsubj:pass und/CCONJ/4/cc Katzen=Katze/NOUN/2/conj des/DET/6/det "
        "Bauern=Bauer/NOUN/2/nmod/Case=Gen wurden=werden/AUX/10/aux:pass im=in/ADP/9/case Stall/NOUN/10/obl "
        "gefüttert=füttern/VERB:VVPP/0/root",
        "Er/PRON/2/nsubj kündigte=kündigen/VERB/0/root Gästen=Gast/NOUN/2/iobj Regen/NOUN/2/obj an/ADP/2/compound:prt",
    )
    tiger = conllu(
        "Junge=jung/ADJ/2/nk Hunde=Hund/NOUN/7/sb und/CCONJ/2/cd Katzen=Katze/NOUN/3/cj des/DET/6/nk "
        "Bauern=Bauer/NOUN/2/ag wurden=werden/AUX/0/ROOT im=in/ADP/10/mo Stall/NOUN/8/nk "
        "gefüttert=füttern/VERB:VVPP/7/oc",
        "Er/PRON/2/sb kündigte=kündigen/VERB/0/ROOT Gästen=Gast/NOUN/2/da Regen/NOUN/2/oa an/ADP:PTKVZ/2/svp",
    )
    expected = triples(build_text(tmp_path, ud))
    assert {("Hund", "possessor:Bauer"), ("ankündigen", "indirect_object:Gast")} <= set(expected)
    assert triples(build_text(tmp_path, tiger)) == expected


def test_a_list_is_the_same_chained_or_hung_on_its_first_member(tmp_path):
    hung = conllu("eat/VERB/0/root pear/NOUN/1/obj plum/NOUN/2/conj fig/NOUN/2/conj")
    expected = triples(build_text(tmp_path, hung))
    assert {("pear", "and_or:fig"), ("fig", "and_or:plum"), ("fig", "object_of:eat")} <= set(expected)
    assert (
        triples(build_text(tmp_path, conllu("eat/VERB/0/ROOT pear/NOUN/1/dobj plum/NOUN/2/conj fig/NOUN/3/conj")))
        == expected
    )


def test_a_long_list_pairs_only_near_members(tmp_path):
    space = build_text(tmp_path, conllu("w0/NOUN/0/root " + " ".join(f"w{n}/NOUN/1/conj" for n in range(1, 500))))
    assert contexts_of(space, "w100", "VI") == {f"and_or:w{n}" for n in range(90, 111) if n != 100}


def test_relative_clauses_and_places(tmp_path):
    space = build_text(
        tmp_path,
        conllu(
            "dogs=dog/NOUN/0/root that/PRON/3/nsubj bark/VERB/1/acl:relcl",
            "bones=bone/NOUN/0/root that/PRON/4/obj dogs=dog/NOUN/4/nsubj bury/VERB/1/acl:relcl",
            "dogs=dog/NOUN/4/nsubj are=be/AUX/4/cop in/ADP/4/case gardens=garden/NOUN/0/root",
        ),
    )
    assert contexts_of(space, "dog") == {"subject_of:bark", "subject_of:bury"}
    assert contexts_of(space, "bone") == {"object_of:bury"}


def test_a_case_stands_in_for_a_preposition(tmp_path):
    space = build_text(tmp_path, conllu("asun=asua/VERB/0/root talossa=talo/NOUN/1/obl/Case=Ine päivä/NOUN/1/obl"))
    assert contexts_of(space, "asua") == {"X_ine:talo"}


def test_a_bare_noun_after_its_head_is_a_genitive(tmp_path):
    space = build_text(tmp_path, conllu("Auge/NOUN/0/root des/DET/3/det Menschen=Mensch/NOUN/1/nmod"))
    assert contexts_of(space, "Mensch") == {"possesses:Auge"}


def test_names_and_particle_verbs_are_one_word(tmp_path):
    space = build_text(
        tmp_path,
        conllu(
            "New/PROPN/2/compound Zealand/PROPN/3/nsubj gave=give/VERB/0/root wool/NOUN/5/compound trade/NOUN/3/obj up/ADP/3/prt",
            "New/PROPN/3/nsubj Zealand/PROPN/1/flat gave=give/VERB/0/root up/ADP/3/compound:prt",
        ),
    )
    assert triples(space)["New Zealand", "subject_of:give up"] == 2
    assert contexts_of(space, "wool", "V") == {"modifies:trade"}
    assert "Zealand" not in space
    line = lexspace.lines(space, "give up", relation="subject").lines.row(0, named=True)
    assert [line["text"][a:b] for a, b in line["word_spans"] + line["collocate_spans"]] == ["gave", "up", "New Zealand"]


def test_listed_names_are_one_word_however_they_were_parsed(tmp_path):
    text = conllu(
        "visit/VERB/0/root the/DET/3/det Isle/PROPN/1/dobj of/ADP/3/prep Man/PROPN/4/pobj",
        "Guinea/PROPN/3/nmod -/PUNCT/3/punct Bissau/PROPN/4/nsubj votes=vote/VERB/0/root",
    )
    space = build_text(tmp_path, text, names=["Isle of Man", "Isle of Wight", "Guinea-Bissau"])
    assert contexts_of(space, "Isle of Man") == {"object_of:visit"}
    assert contexts_of(space, "Guinea-Bissau") == {"subject_of:vote"}
    assert "Man" not in space


def test_case_variants_are_one_word_but_names_are_apart(tmp_path):
    nouns = ["Haus/NOUN", "Haus/NOUN", "HAUS/NOUN", "turkey/NOUN", "Turkey/PROPN", "café/NOUN", "cafe\u0301/NOUN"]
    counts = triples(build_text(tmp_path, conllu(*(f"see/VERB/0/root {noun}/1/obj" for noun in nouns))), "II")
    assert {word: count for (word, _), count in counts.items()} == {"Haus": 3, "turkey": 1, "Turkey": 1, "café": 2}
