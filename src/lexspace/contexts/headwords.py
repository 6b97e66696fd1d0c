"""What a dictionary calls a verb that is more than its lemma: *give up*, *ankündigen*, *sich erinnern*."""

from functools import cache
from pathlib import Path

import polars as pl

# German and Dutch particles, which are written before the verb and joined to it.
_PREFIXES = """ab an auf aus bei dar durch ein fest fort her heraus hin hinzu los mit nach statt teil um unter vor weg
    weiter zu zurück zusammen über aan af bij mee op terug toe uit voor om na neer samen tegen vast thuis binnen buiten
    achter rond verder voort plaats deel"""
_AMBIGUOUS_PREFIXES = ["in", "over", "door"]  # English has them too
_DUTCH_INFINITIVE = r"\p{Ll}(\p{Ll}en|aan|ijn)$"
_GERMAN_PRONOUNS = ["sich", "mich", "dich", "uns", "euch", "mir", "dir"]
_SPANISH_LEMMAS = ["él", "yo", "tú"]


def plain_headwords(types: pl.DataFrame, is_verb: pl.Expr) -> pl.Series:
    """The lemmas. Dutch treebanks write a separable verb as `op_bellen`, wherever its particle stands."""
    lemma = pl.col("lemma")
    separable = types.with_row_index().filter(
        is_verb, lemma.str.contains(rf"^[\p{{Ll}}_]+_\p{{Ll}}*{_DUTCH_INFINITIVE}")
    )
    if separable.is_empty():
        return types["lemma"]
    return types["lemma"].clone().scatter(separable["index"], separable["lemma"].str.replace_all("_", ""))


def particle_verbs(verbs: pl.DataFrame, particles: pl.DataFrame) -> pl.Series:
    """Both have the columns of a batch's types, and the verbs also `headword`."""
    verb, verb_tag = pl.lit(verbs["headword"]), pl.lit(verbs["tag"])
    particle = pl.col("lemma").str.to_lowercase()
    is_dutch = verb.str.contains(_DUTCH_INFINITIVE) & ~verb_tag.str.contains("^V[BV].?$")
    is_prefix = (
        (pl.col("tag") == "PTKVZ")
        | (verb_tag.str.starts_with("WW") & ~pl.col("tag").str.starts_with("WW"))
        | (particle.is_in(_PREFIXES.split()) & verb.str.ends_with("n"))
        | (particle.is_in(_AMBIGUOUS_PREFIXES) & is_dutch)
    )
    has_particle = pl.lit(verbs["lemma"]).str.contains(particle + "_", literal=True)
    joined = (
        pl.when(has_particle)
        .then(verb.str.replace_all("_", ""))
        .when(is_prefix)
        .then(particle + verb.str.to_lowercase())
        .otherwise(verb + " " + particle)
    )
    return particles.select(joined).to_series()


@cache
def reflexive_only() -> list[str]:
    """Verbs that are words of their own with a reflexive pronoun, for corpora whose labels do not say so."""
    lines = Path(__file__).with_name("reflexive_verbs.txt").read_text("utf-8").splitlines()
    return [verb for line in lines if not line.startswith("#") for verb in line.split()]


def reflexive_spellings(verb: str) -> list[str]:
    """What `reflexive_verbs` could make of a verb."""
    before = [pronoun + verb for pronoun in ("sich ", "zich ", "se ", "s'")]
    return before + [verb + pronoun for pronoun in ("se", " se", " si", " sa", " się", " sig", " seg")]


def reflexive_verbs(verbs: pl.Series, pronouns: pl.DataFrame) -> pl.Series:
    """The pronoun and the infinitive's ending tell the language, and so how it cites such a verb."""
    verb, form = pl.lit(verbs), pl.col("form").str.to_lowercase()
    cited = (
        pl.when(form.is_in(_GERMAN_PRONOUNS) & verb.str.ends_with("n"))
        .then("sich " + verb)
        .when(verb.str.ends_with("n"))
        .then("zich " + verb)
        .when(form.is_in(["sig", "mig", "dig", "oss", "er"]))
        .then(verb + " sig")
        .when(form.is_in(["seg", "meg", "deg"]))
        .then(verb + " seg")
        .when(verb.str.contains("([tťćc]|[tćč]i)$"))  # Slavic
        .then(verb + " " + pl.when(form == "ses").then(pl.lit("se")).otherwise(form))
        .when(form.is_in(["si", "mi", "ti", "ci", "vi"]) & verb.str.ends_with("re"))
        .then(verb.str.replace("r?re$", "rsi"))
        .when(pl.col("lemma").is_in(_SPANISH_LEMMAS))
        .then(verb + "se")
        .when(verb.str.contains("^[aeiouhéèêîô].*(er|ir|re)$"))
        .then("s'" + verb)
        .otherwise("se " + verb)
    )
    return pronouns.select(cited).to_series()
