"""Tables of names and numbers, and tables of (word, context, count)."""

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.errors import LexspaceError, examples, first_line
from lexspace.inputs.tables.formulas import unescaped
from lexspace.inputs.tables.header import ENTITY_NAMES, WORD_NAMES
from lexspace.inputs.tables.reading import POLARS_ERRORS
from lexspace.inputs.tables.table import Table
from lexspace.space.matrices import LazyRows


def as_triples(table: Table) -> pl.DataFrame | None:
    """Word, context and count, if the table is two columns of words and one of numbers."""
    roles = _triple_columns(table)
    if roles is None:
        return None
    word, context, counts = roles
    count = table.numbers(counts, required=True)
    triples = pl.DataFrame(
        {"word": unescaped(table.text(word)), "context": unescaped(table.text(context)), "count": count}
    )
    wrong = triples.select(pl.any_horizontal(pl.all().is_null()) | (pl.col("count") < 0)).to_series()
    if wrong.any():
        raise table.error(wrong.arg_true()[0], "a triple needs a word, a context and a count that is not negative.")
    return triples


def _triple_columns(table: Table) -> tuple[str, str, str] | None:
    columns = table.data_columns
    if len(columns) != 3 or table.named({"attribute"}):  # the latter is a long table of entities
        return None
    if any(table.cells[column].dtype.is_nested() for column in columns):
        return None
    named_contexts = table.named({"context", "contexts"})
    named_counts = table.named({"count", "freq", "frequency"})
    words = table.text_columns
    if len(words) != 2 and named_contexts and len(named_counts) == 1:  # words or contexts that are numbers
        words = [column for column in columns if column not in named_counts]
    if len(words) != 2:
        return None
    word, context = words
    if named_contexts == [word]:
        word, context = context, word
    return word, context, next(column for column in columns if column not in words)


def vector_columns(table: Table) -> tuple[str | None, list[str]]:
    """The column of names, if any, and the columns that hold the vectors."""
    textual = table.text_columns
    named = table.named(WORD_NAMES | ENTITY_NAMES | {"key"})
    index = [column for column in table.cells.columns if column not in table.data_columns]
    candidates = named or textual or index or _ids(table)
    key = candidates[0] if candidates else None
    lists = [column for column, dtype in table.cells.schema.items() if _holds_vectors(dtype)]
    columns = lists or [column for column in table.data_columns if column != key]
    if len(lists) > 1:
        raise LexspaceError(f"{table.name} has several columns of vectors: {examples(lists)}. Keep one.")
    if not lists and (len(columns) < 2 or set(columns) & set(textual)):
        raise not_vectors(table.name)
    return key, columns


def _ids(table: Table) -> list[str]:
    """A first column of whole numbers, beside one of fractions, holds the names."""
    columns = [column for column in table.cells.columns[:2] if not table.cells[column].dtype.is_nested()]
    whole = [table.text(column).str.contains(r"^\d+$").all() for column in columns]
    return columns[:1] if whole in ([True], [True, False]) else []


def not_vectors(name: object) -> LexspaceError:
    return LexspaceError(
        f"{name} is not a space, vectors (a name and numbers in each row), triples or a CLUTO matrix. "
        "If it is a corpus, make a space from it with `lexspace build`."
    )


def _holds_vectors(dtype: pl.DataType) -> bool:
    return isinstance(dtype, pl.List | pl.Array) and dtype.inner.is_numeric()


def read_vectors(table: Table) -> tuple[pl.Series | None, Floats]:
    key, columns = vector_columns(table)
    if len(columns) == 1:
        cells = table.cells.select(columns)
        matrix = _matrix(cells, _dimensions(cells), table.name, table.lines)
    else:
        cells = pl.DataFrame([table.numbers(column, required=True) for column in columns])
        given = table.cells.select(pl.sum_horizontal(pl.col(columns).is_not_null())).to_series()
        if table.separator and (short := given.is_between(1, len(columns) - 1)).any():
            row = short.arg_true()[0]
            raise table.error(row, f"{given[row]:,} numbers, where a row has {len(columns):,}. Fix or remove the line.")
        matrix = _matrix(cells, len(columns), table.name, table.lines)
    return table.text(key) if key else None, matrix


def scan_vectors(scan: pl.LazyFrame, sample: Table) -> tuple[pl.Series | None, LazyRows]:
    """Read a Parquet file's names now, and its rows when they are asked for."""
    key, columns = vector_columns(sample)
    dimensions = _dimensions(sample.cells.select(columns))

    def read(rows: Ints) -> Floats:
        if not len(rows):
            return np.zeros((0, dimensions), np.float32)
        wanted, order = np.unique(rows, return_inverse=True)
        span = scan.select(columns).slice(int(wanted[0]), int(wanted[-1] - wanted[0]) + 1)
        chosen = pl.nth(0).is_in(pl.Series(wanted, dtype=pl.UInt32).implode())
        cells = collect(span.with_row_index("\0", int(wanted[0])).filter(chosen).select(columns), sample.name)
        return _matrix(cells, dimensions, sample.name, wanted + 1)[order]

    keys = collect(scan.select(pl.col(key).cast(pl.String).str.strip_chars() if key else pl.len()), sample.name)
    return keys.to_series() if key else None, LazyRows((keys.height if key else keys.item(), dimensions), read)


def collect(scan: pl.LazyFrame, name: object) -> pl.DataFrame:
    try:
        return scan.collect(engine="streaming")
    except (*POLARS_ERRORS, OSError) as error:
        raise LexspaceError(f"{name} is truncated or damaged: {first_line(error)}") from None


def _dimensions(cells: pl.DataFrame) -> int:
    if cells.width > 1:
        return cells.width
    lengths = cells.to_series().cast(pl.List(pl.Float32)).list.len()
    return int(lengths.filter(lengths > 0).mode().sort().last() or 0)  # type: ignore[arg-type]


def _matrix(cells: pl.DataFrame, dimensions: int, name: str, rows: Ints) -> Floats:
    """Columns of numbers, or one column of lists, as a matrix in which a row without a vector is NaN."""
    if cells.width > 1:
        return cells.cast(pl.Float32).to_numpy(order="c", writable=True)
    lists = cells.to_series().cast(pl.List(pl.Float32))
    lengths = lists.list.len().fill_null(0).to_numpy()
    if len(wrong := np.flatnonzero((lengths != dimensions) & (lengths > 0))):
        cause = f"{lengths[wrong[0]]:,} numbers, where a row has {dimensions:,}"
        raise LexspaceError(f"{name}, row {rows[wrong[0]]:,}: {cause}. Fix or remove the row.")
    matrix = np.full((len(lists), dimensions), np.nan, np.float32)
    if lengths.any():
        matrix[lengths > 0] = lists.filter(lengths > 0).explode().to_numpy().reshape(-1, dimensions)
    return matrix
