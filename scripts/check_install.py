"""Install lexspace as users do, from a wheel and from a git URL, and run it outside the checkout."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        venv.create(folder / "venv", with_pip=True)
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")

        def run(program, *arguments, **options):
            environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
            return subprocess.run([programs / program, *arguments], cwd=folder, env=environment, text=True, **options)

        subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
        for kind, source in (("wheel", next(folder.glob("*.whl"))), ("git", f"git+{ROOT.as_uri()}")):
            run("pip", "uninstall", "-q", "-y", "lexspace", capture_output=True)
            run("pip", "install", "-q", source, check=True)
            run("lexspace", "demo", "--folder", kind, check=True, stdout=subprocess.DEVNULL)
            assert (folder / kind / "countries-filled.csv").exists()
            print(f"installed from {kind}: the demo runs")
        refusal = run("lexspace", "similar", "hf:any", "word", capture_output=True)
        assert refusal.returncode == 2 and ".[encoders]" in refusal.stderr, refusal.stderr


if __name__ == "__main__":
    main()
