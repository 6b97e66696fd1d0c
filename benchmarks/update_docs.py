"""Run benchmarks, and put what they print between their marks in a page of the docs.

python benchmarks/update_docs.py docs/results.md --data DIR --corpus DIR [--only NAME ...]
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

MARKED = r"(?s)(<!-- {} -->\n).*?(<!-- end -->)"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("page", type=Path)
    parser.add_argument("--data", required=True)
    parser.add_argument("--corpus", required=True)
    parser.add_argument("--only", nargs="+", help="the benchmarks to run, if not all that the page has")
    given = parser.parse_args()
    for name in given.only or re.findall(r"<!-- (?!end)(\w+) -->", given.page.read_text("utf-8")):
        print(f"{name}…", file=sys.stderr)
        script = Path(__file__).with_name(f"{name}.py")
        command = [sys.executable, script, "--data", given.data, "--corpus", given.corpus]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.strip()
        text = re.sub(
            MARKED.format(name),
            lambda found, new=output: f"{found[1]}\n{new}\n\n{found[2]}",
            given.page.read_text("utf-8"),
        )
        given.page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
