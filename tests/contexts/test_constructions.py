"""What each construction gives, in every scheme that writes it differently. The sentences are model-written."""

import pytest
from corpus_samples import build_text, conllu, contexts_of, triples

import lexspace

# a word, all of its contexts, and then the sentence in one scheme or several
CASES = {
    "because of": ("rain", "because_of_X:stop",
        "stop/VERB/0/root because/ADP/4/case of/ADP/2/fixed rain/NOUN/1/obl",
        "stop/VERB/0/ROOT because/SCONJ/1/prep of/ADP/2/pcomp rain/NOUN/2/pobj"),
    "out of": ("box", "out_of_X:jump",
        "jump/VERB/0/root out/ADP/4/case of/ADP/4/case box/NOUN/1/obl",
        "jump/VERB/0/ROOT out/ADP/1/prep of/ADP/2/prep box/NOUN/3/pobj"),
    "according to": ("plan", "according_to_X:go",
        "go/VERB/0/root according=accord/VERB/4/case to/ADP/2/fixed plan/NOUN/1/obl",
        "go/VERB/0/ROOT according=accord/VERB/1/prep to/ADP/2/prep plan/NOUN/3/pobj"),
    "such as": ("owl", "such_as_X:bird",
        "bird/NOUN/0/root such/ADJ/4/case as/ADP/2/fixed owl/NOUN/1/nmod",
        "bird/NOUN/0/ROOT such/ADJ/3/amod as/ADP/1/prep owl/NOUN/3/pobj"),
    "instead of": ("oil", "instead_of_X:lard",
        "lard/NOUN/0/root instead/ADV/4/case of/ADP/2/fixed oil/NOUN/1/nmod",
        "lard/NOUN/0/ROOT instead/ADV/3/advmod of/ADP/1/cc oil/NOUN/3/pobj"),
    "next to": ("barn", "next_to_X:stand",
        "stand/VERB/0/root next/ADV/1/advmod to/ADP/4/case barn/NOUN/2/obl",
        "stand/VERB/0/ROOT next/ADV/1/advmod to/ADP/2/prep barn/NOUN/3/pobj"),
    "from and to": ("town", "to_X:walk",
        "walk/VERB/0/root from/ADP/3/case farm/NOUN/1/obl to/ADP/5/case town/NOUN/1/obl",
        "walk/VERB/0/ROOT from/ADP/1/prep farm/NOUN/2/pobj to/ADP/2/prep town/NOUN/4/pobj"),
    "including": ("owl", "including_X:bird", "bird/NOUN/0/root including=include/VERB/3/case owl/NOUN/1/nmod"),
    "entre": ("mur", "entre_X:passer", "passer/VERB/0/root entre=entrer/ADP/3/case mur/NOUN/1/obl"),
    "elision": ("eau", "de_X:verre", "verre/NOUN/0/root d’=de/ADP/3/case eau/NOUN/1/nmod"),
    "Hindi": ("घर", "के_लिए_X:जा", "घर/NOUN/4/obl के=का/ADP/1/case लिए/ADP/2/fixed जा/VERB/0/root"),
    "accusative": ("Kino", "in+acc_X:gehen",
        "gehen/VERB/0/root in/ADP/3/case Kino/NOUN/1/obl/Case=Acc",
        "gehen/VERB/0/ROOT ins=in/ADP:APPRART/1/mo/Case=Acc Kino/NOUN/2/nk"),
    "dative": ("Kino", "in_X:gehen", "gehen/VERB/0/root in/ADP/3/case Kino/NOUN/1/obl/Case=Dat"),
    "not": ("bat", "is_not_a:bird is_not_a:fish is_a:mammal",
        "bat/NOUN/4/nsubj is=be/AUX/4/cop not/PART/4/advmod bird/NOUN/0/root or/CCONJ/6/cc fish/NOUN/4/conj but/CCONJ/8/cc mammal/NOUN/4/conj",
        "bat/NOUN/2/nsubj is=be/AUX/0/ROOT not/PART/2/neg bird/NOUN/2/attr or/CCONJ/4/cc fish/NOUN/4/conj but/CCONJ/4/cc mammal/NOUN/4/conj"),
    "no longer": ("ice", "is_not:safe",
        "ice/NOUN/5/nsubj is=be/AUX/5/cop no/ADV/4/advmod longer=long/ADV/5/advmod safe/ADJ/0/root",
        "ice/NOUN/2/nsubj is=be/AUX/0/ROOT no/ADV/4/neg longer=long/ADV/2/advmod safe/ADJ/2/acomp"),
    "no subject": ("bat", "is_not_a:bird", "no/DET/2/det bat/NOUN/4/nsubj is=be/AUX/4/cop bird/NOUN/0/root"),
    "kein": ("Wal", "is_not_a:Fisch", "Wal/NOUN/2/sb ist=sein/AUX/0/ROOT kein/DET/4/nk Fisch/NOUN/2/pd"),
    "negative copula": ("net", "is_not_a:luxus", "net/NOUN/3/nsubj není=být/AUX/3/cop/Polarity=Neg luxus/NOUN/0/root"),
    "not only": ("bat", "is:blind", "bat/NOUN/5/nsubj is=be/AUX/5/cop not/PART/5/advmod only/ADV/3/advmod blind/ADJ/0/root"),
    "not become": ("duke", "subject_of:become is_not_a:king", "duke/NOUN/3/nsubj never/ADV/3/advmod become/VERB/0/root king/NOUN/3/xcomp"),
    "subject control": ("fox", "subject_of:want subject_of:try subject_of:eat",
        "fox/NOUN/2/nsubj want/VERB/0/root to/PART/4/mark try/VERB/2/xcomp to/PART/6/mark eat/VERB/4/xcomp",
        "eat/VERB/2/oc try/VERB/3/oc want/VERB/0/ROOT fox/NOUN/3/sb"),
    "object control": ("fox", "object_of:force subject_of:run",
        "dog/NOUN/2/nsubj force/VERB/0/root fox/NOUN/2/obj to/PART/5/mark run/VERB:VB/2/xcomp",
        "dog/NOUN/2/nsubj force/VERB/0/ROOT fox/NOUN/5/nsubj to/PART/5/aux run/VERB:VB/2/ccomp"),
    "promise": ("fox", "object_of:promise", "dog/NOUN/2/nsubj promise/VERB/0/root fox/NOUN/2/obj to/PART/5/mark run/VERB/2/xcomp"),
    "tough": ("book", "is:easy object_of:read",
        "book/NOUN/3/nsubj is=be/AUX/3/cop easy/ADJ/0/root to/PART/5/mark read/VERB/3/xcomp",
        "book/NOUN/2/nsubj is=be/AUX/0/ROOT easy/ADJ/2/acomp to/PART/5/aux read/VERB/3/xcomp"),
    "recipient": ("girl", "indirect_object_of:lend",
        "girl/NOUN/3/nsubj:pass was=be/AUX/3/aux:pass lent=lend/VERB/0/root pony/NOUN/3/obj",
        "girl/NOUN/3/nsubjpass was=be/AUX/3/auxpass lent=lend/VERB/0/ROOT pony/NOUN/3/dobj"),
    "object predicate": ("find", "object:thief predicative:guilty",
        "find/VERB/0/root thief/NOUN/1/obj guilty/ADJ/1/xcomp",
        "find/VERB/0/ROOT thief/NOUN/1/dobj guilty/ADJ/1/oprd",
        "find/VERB/0/ROOT thief/NOUN/3/nsubj guilty/ADJ/1/ccomp"),
    "outer subject": ("sell", "object:wool",
        "aim/NOUN/4/nsubj:outer is=be/AUX/4/cop to/PART/4/mark sell/VERB/0/root wool/NOUN/4/obj",
        "aim/NOUN/2/nsubj is=be/AUX/0/ROOT to/PART/4/aux sell/VERB/2/xcomp wool/NOUN/4/dobj"),
    "there is": ("leak", "subject_of:be",
        "there/PRON/2/expl is=be/VERB:VBZ/0/root leak/NOUN/2/nsubj",
        "there/PRON/2/expl is=be/VERB:VBZ/0/ROOT leak/NOUN/2/attr"),
    "sein perfect": ("Baum", "subject_of:fallen", "Baum/NOUN/2/sb ist=sein/AUX/0/ROOT gefallen=fallen/VERB:VVPP/2/oc"),
    "sein passive": ("Baum", "object_of:fällen",
        "Baum/NOUN/2/sb ist=sein/AUX/0/ROOT gefällt=fällen/VERB:VVPP/4/oc worden=werden/AUX/2/oc",
        "Baum/NOUN/2/sb ist=sein/AUX/0/ROOT gefällt=fällen/VERB:VVPP/2/pd"),
    "in which": ("barn", "in_X:sleep",
        "barn/NOUN/0/root in/ADP/3/case which/PRON/5/obl we/PRON/5/nsubj sleep/VERB/1/acl:relcl",
        "barn/NOUN/0/ROOT in/ADP/5/prep which/PRON/2/pobj we/PRON/5/nsubj sleep/VERB/1/relcl"),
    "whose": ("hen", "possesses:egg", "hen/NOUN/0/root whose/DET/3/poss egg/NOUN/4/nsubj break/VERB/1/relcl"),
    "no pronoun": ("barn", "object_of:buy", "barn/NOUN/0/root we/PRON/3/nsubj want/VERB/1/acl:relcl to/PART/5/mark buy/VERB/3/xcomp"),
    "no gap": ("paint", "subject:Ada", "barn/NOUN/0/root where/SCONJ/4/advmod Ada/PROPN/4/nsubj paint/VERB/1/acl:relcl"),
    "shared object": ("pear", "object_of:peel object_of:slice",
        "peel/VERB/0/root and/CCONJ/3/cc slice/VERB/1/conj pear/NOUN/1/obj",
        "peel/VERB/0/ROOT and/CCONJ/1/cc slice/VERB/1/conj pear/NOUN/3/dobj"),
    "reflexive": ("Kind", "subject_of:sich erinnern",
        "Kind/NOUN/2/nsubj erinnert=erinnern/VERB/0/root sich/PRON/2/expl:pv",
        "Kind/NOUN/2/sb erinnert=erinnern/VERB/0/ROOT sich/PRON:PRF/2/oa"),
    "reflexive with particle": ("Kind", "subject_of:sich ausruhen", "Kind/NOUN/2/sb ruht=ruhen/VERB/0/ROOT sich/PRON:PRF/2/oa aus/ADP:PTKVZ/2/svp"),
    "merely reflexive": ("Kind", "subject_of:waschen", "Kind/NOUN/2/sb wäscht=waschen/VERB/0/ROOT sich/PRON:PRF/2/oa"),
    "French": ("roi", "subject_of:se rendre", "roi/NOUN/3/nsubj se=soi/PRON/3/expl:pv rend=rendre/VERB/0/root"),
    "French vowel": ("roi", "subject_of:s'enfuir", "roi/NOUN/3/nsubj s'=soi/PRON/3/expl:pv enfuit=enfuir/VERB/0/root"),
    "Czech": ("král", "subject_of:smát se", "král/NOUN/3/nsubj se/PRON/3/expl:pv směje=smát/VERB/0/root"),
    "pronoun as particle": ("rey", "subject_of:quejar", "rey/NOUN/3/nsubj se=él/PRON/3/compound:prt queja=quejar/VERB/0/root"),
    "light verb": ("dans", "object_of:et",
        "kız/NOUN/3/nsubj dans/NOUN/3/compound:lvc etti=et/VERB/0/root",
        "kız/NOUN/2/nsubj dans/NOUN/0/root etti=et/VERB/2/compound:lvc"),
    "Dutch": ("deur", "object_of:opendoen",
        "doet=open_doen/VERB/0/root deur/NOUN/1/obj open/ADJ/1/compound:prt",
        "deur/NOUN/2/obj opendoen=open_doen/VERB/0/root",
        "doet=doen/VERB:WW/0/root deur/NOUN/1/obj open/ADJ/1/compound:prt"),
    "oblique predicate": ("koira", "adjective:iso",
        "iso/ADJ/2/amod koira/NOUN/4/nsubj:cop on=olla/AUX/4/cop pihalla=piha/NOUN/0/root/Case=Ade"),
    "instrumental predicate": ("отец", "is_a:врач", "отец/NOUN/3/nsubj был=быть/AUX/3/cop врачом=врач/NOUN/0/root/Case=Ins"),
    "adjective as clause": ("花", "adjective:赤い", "赤い/ADJ/2/acl 花/NOUN/0/root", "赤い/ADJ/2/acl:relcl 花/NOUN/0/root"),
    "Swedish be": ("präst", "subject_of:be", "präst/NOUN/2/nsubj ber=be/VERB/0/root"),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_a_construction(tmp_path, name):
    word, expected, *sentences = CASES[name]
    wanted = {expected} if expected.count(":") == 1 else set(expected.split())
    for sentence in sentences:
        found = contexts_of(build_text(tmp_path, conllu(sentence)), word)
        assert {context for context in found if not context.startswith("complement_of")} == wanted, sentence


def test_what_something_is_not_is_no_kin(tmp_path):
    def similarity(word):
        sentences = [
            f"{own}/NOUN/4/nsubj is=be/AUX/4/cop {word}/PART/4/advmod bird/NOUN/0/root" for own in ("bat", "bat")
        ]
        space = build_text(tmp_path, conllu(*sentences, "owl/NOUN/0/root and/CCONJ/3/cc bird/NOUN/1/conj"))
        bat, owl = space.vectors(["bat", "owl"], lexspace.Recipe(dimensions=0)).matrix.toarray()
        return bat @ owl

    assert similarity("not") == 0 < similarity("also")


PATTERNS = [
    ("that-clause",
     "say/VERB/0/root that/SCONJ/5/mark it/PRON/5/nsubj is=be/AUX/5/cop hot/ADJ/1/ccomp",
     "say/VERB/0/ROOT that/SCONJ/4/mark it/PRON/4/nsubj is=be/AUX/1/ccomp hot/ADJ/4/acomp",
     "say/VERB/0/ROOT dass/SCONJ/4/cp es/PRON/4/sb regnet/VERB/1/oc"),
    ("bare clause", "say/VERB/0/root it/PRON/3/nsubj rains/VERB:VBZ/1/ccomp"),
    ("wh-clause", "say/VERB/0/root whether/SCONJ/4/mark it/PRON/4/nsubj rains/VERB/1/ccomp"),
    ("infinitive",
     "say/VERB/0/root to/PART/3/mark go/VERB/1/xcomp",
     "say/VERB/0/ROOT to/PART/3/aux be/AUX/1/xcomp late/ADJ/3/acomp",
     "say/VERB/0/ROOT zu/PART/3/pm gehen/VERB/1/oc"),
    ("object + infinitive", "say/VERB/0/root it/PRON/1/obj to/PART/4/mark go/VERB/1/xcomp"),
    ("-ing", "say/VERB/0/root going/VERB:VBG/1/xcomp"),
    ("from + -ing",
     "say/VERB/0/root from/SCONJ/3/mark going/VERB:VBG/1/advcl",
     "say/VERB/0/ROOT from/ADP/1/prep going/VERB:VBG/2/pcomp",
     "say/VERB/0/ROOT from/ADP/1/prep being/AUX:VBG/4/auxpass seen/VERB:VBN/2/pcomp"),
    ("passive", "is=be/AUX/2/aux:pass said=say/VERB/0/root"),
    ("reflexive", "say/VERB/0/root itself/PRON/1/obj"),
]  # fmt: skip


def test_a_verbs_patterns_have_their_shares_and_lines(tmp_path):
    others = ["say/VERB/0/root while/SCONJ/3/mark going/VERB:VBG/1/advcl", "say/VERB/0/root word/NOUN/1/obj"]
    sentences = [sentence for _, *own in PATTERNS for sentence in own] + others
    space = build_text(tmp_path, conllu(*sentences))
    found = lexspace.sketch(space, "say")
    expected = {name: len(own) / len(sentences) for name, *own in PATTERNS}
    assert dict(found.patterns.select("pattern", "share").iter_rows()) == pytest.approx(expected)
    for row in found.patterns.iter_rows(named=True):
        lines = lexspace.lines(space, "say", relation=row["relation"]).lines["text"].to_list()
        assert len(lines) == row["count"] and row["example"]["text"] in lines
    assert "that-clause" in found._repr_html_()
    assert not any(context.startswith("pattern") for _, context in triples(space))


def test_a_reflexive_verb_is_found_by_its_forms_and_searched_by_its_tokens(tmp_path):
    space = build_text(tmp_path, conllu("Kind/NOUN/2/sb freut=freuen/VERB/0/ROOT sich/PRON:PRF/2/oa"))
    assert lexspace.sketch(space, "freut").approximate == {"freut": "sich freuen"}
    assert [lexspace.lines(space, query).total for query in ('[lemma="freuen"]', "sich freuen", "freuen")] == [1, 1, 1]
    assert lexspace.sketch(space, "freuen", where="file=corpus").approximate == {"freuen": "sich freuen"}
