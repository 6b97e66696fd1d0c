"""`fill` as a whole process, on synthetic tables that are wide, long, or as large as a whole World Bank download."""

import numpy as np
import polars as pl
from common import command, options, scratch, table

FACTORS = 12


def in_letters(number):
    """Digits could be read as a year."""
    return str(number).translate(str.maketrans("0123456789", "bcdfghklmn"))


def wide(rows, columns):
    """Correlated numbers, a tenth of them unknown."""
    random = np.random.default_rng(0)
    loadings = random.normal(size=(FACTORS, columns)) * (random.random((FACTORS, columns)) < 0.3)
    values = random.normal(size=(rows, FACTORS)) @ loadings + random.normal(size=(rows, columns))
    values[random.random(values.shape) < 0.1] = np.nan
    cells = pl.DataFrame(values.round(3), [f"measure {in_letters(column)}" for column in range(columns)]).fill_nan(None)
    return cells.insert_column(0, pl.Series("name", [f"thing {row}" for row in range(rows)]))


def download(entities, indicators, years):
    """As in the real one, about two thirds of the cells are empty: whole tracks, early years and single years."""
    random, shape = np.random.default_rng(0), (entities, indicators, years)
    levels = random.normal(size=(entities, FACTORS)) @ random.normal(size=(FACTORS, indicators)) / 3
    values = np.exp(5 + levels[..., None] + random.normal(0.01, 0.03, shape).cumsum(axis=2)).round(4)
    starts = random.integers(years - 8, size=(1, indicators, 1)) + random.integers(8, size=(entities, indicators, 1))
    values[(np.arange(years) < starts) | (random.random(shape) < 0.08) | (random.random((*shape[:2], 1)) < 0.25)] = (
        np.nan
    )
    values[..., -1] = np.nan
    names = pl.DataFrame({"Country Name": [f"Land {own}" for own in range(entities)]})
    keys = names.join(
        pl.DataFrame({"Indicator Name": [f"Indicator {in_letters(own)}" for own in range(indicators)]}), how="cross"
    )
    return keys.hstack(
        pl.DataFrame(values.reshape(-1, years), [str(1960 + own) for own in range(years)]).fill_nan(None)
    )


def main():
    given, rows = options(__doc__, corpus=False), []
    cases = {
        "250 × 300": lambda: wide(250, 300),
        "250 × 3,000": lambda: wide(250, 3000),
        "2,000 × 10": lambda: wide(2000, 10),
        "20,000 × 10": lambda: wide(20_000, 10),
        "266 × 1,500 × 64 years": lambda: download(266, 1500, 64),
    }
    with scratch() as folder:
        for name, make in list(cases.items())[: 1 if given.quick else None]:
            make().write_csv(folder / "given.csv")
            cost = command("fill", folder / "given.csv", "-o", folder / "filled.csv")
            rows.append([name, f"{cost.seconds:.1f}", f"{cost.peak / 1e9:.1f}"])
    print(table(["Entities × attributes", "Seconds", "Peak GB"], rows))


if __name__ == "__main__":
    main()
