"""Build ten times the corpus within `--memory 4GB`. In each copy, the rare words get new names."""

import polars as pl
from common import build, corpus_files, disk, options, scratch, table

import lexspace

COPIES, RARE, UKWAC = 10, 5, 2e9


def read(path):
    lines = pl.Series("line", [path.read_text("utf-8")]).str.split("\n").explode().to_frame()
    return lines.with_columns(
        pl.col("line").str.splitn("\t", 4).struct.rename_fields(["id", "form", "lemma", "rest"]).alias("parts")
    ).unnest("parts")


def write_copies(files, folder):
    counts = pl.concat(read(path)["lemma"].value_counts() for path in files).group_by("lemma").sum()
    rare = counts.filter(pl.col("count") <= RARE)["lemma"].drop_nulls()
    for path in files:
        marked = pl.concat_str("id", pl.col("form") + "\0", pl.col("lemma") + "\0", "rest", separator="\t")
        lines = read(path).select(pl.when(pl.col("lemma").is_in(rare.implode())).then(marked).otherwise("line"))
        text = lines.to_series().str.join("\n").item().encode()
        for copy in range(1, COPIES):
            (folder / f"{copy}-{path.name}").write_bytes(text.replace(b"\0", b"q%d" % copy))


def main():
    files = corpus_files(options(__doc__))
    with scratch() as folder:
        (copies := folder / "copies").mkdir()
        build(files[:1], space := folder / "s")
        costs, rows = [], []
        for inputs in (files, [*files, copies]):
            if costs:
                write_copies(files, copies)
            costs.append(cost := build(inputs, space, "--memory", "4GB"))
            info, sizes = lexspace.load(space).info(), (disk(space), disk(space, folder / "s.work"))
            gigabytes = (f"{size / 1e9:.1f}" for size in (cost.peak, *sizes))
            rows.append(
                [f"{info.tokens:,}", f"{info.words:,}", f"{info.contexts:,}", f"{cost.seconds:.0f}", *gigabytes]
            )
    print(
        table(
            ["Tokens", "Words", "Contexts", "Seconds", "Peak memory, GB", "Space, GB", "With its work folder, GB"], rows
        )
    )
    scale = UKWAC / info.tokens
    print(f"That is {costs[1].seconds / costs[0].seconds:.1f}x the time. At the same rate, ukWaC's two billion")
    print(f"tokens take {scale * cost.seconds / 60:.0f} minutes and {scale * sizes[1] / 1e9:.0f} GB of disk.")


if __name__ == "__main__":
    main()
