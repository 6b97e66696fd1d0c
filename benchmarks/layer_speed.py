"""`probe --layers all` beside a plain script of transformers and RidgeCV, each as a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from common import command, options, scratch, table, timed

MODEL = "distilbert/distilgpt2"
PLAIN_SCRIPT = f"""
import sys
import numpy as np, pandas as pd, torch
from sklearn.linear_model import RidgeCV
from transformers import AutoModel, AutoTokenizer

cities = pd.read_csv(sys.argv[1], keep_default_na=False).sort_values("name", key=lambda names: names.str.len())
tokenizer, model = AutoTokenizer.from_pretrained("{MODEL}"), AutoModel.from_pretrained("{MODEL}")
tokenizer.pad_token = tokenizer.eos_token
batches = []
with torch.inference_mode():
    for start in range(0, len(cities), 64):
        batch = tokenizer(list(cities.name[start : start + 64]), padding=True, return_tensors="pt")
        states = torch.stack(model(**batch, output_hidden_states=True).hidden_states)
        batches.append(states[:, torch.arange(states.shape[1]), batch.attention_mask.sum(1) - 1])
targets, is_test = cities[["latitude", "longitude", "population", "density"]].to_numpy(), cities.is_test.to_numpy()
for layer in torch.cat(batches, 1).numpy():
    ridge = RidgeCV(np.logspace(-1, 6, 15)).fit(layer[~is_test], targets[~is_test])
    print(ridge.score(layer[is_test], targets[is_test]))
"""
CATEGORIES = ["--exclude", "state_id", "--exclude", "state_name", "--exclude", "timezone"]


def main():
    cities = options(__doc__, corpus=False).data / "entities" / "us-cities.csv.gz"
    script = [sys.executable, "-c", PLAIN_SCRIPT, cities]
    peer, _ = timed(subprocess.run, script, check=True, capture_output=True)
    rows = [["the plain script", f"{peer:.1f}", ""]]
    for attributes, excluded in {"the four numbers": CATEGORIES, "all 85 attributes": []}.items():
        with scratch() as cache:
            os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
            os.environ["XDG_CACHE_HOME"] = str(cache)
            for run in ("first run", "from the cache"):
                cost = command(
                    "probe", f"hf:{MODEL}", cities, "--layers", "all", "--split-column", "is_test", *excluded
                )
                rows.append([f"`probe`, {attributes}, {run}", f"{cost.seconds:.1f}", f"{cost.seconds / peer:.2f}"])
    print(table(["", "Seconds", "Of the script's time"], rows))


if __name__ == "__main__":
    main()
