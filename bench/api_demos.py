#!/usr/bin/env python3
"""Runs `mix` and a sweep on ApiDemos under Robolectric, and says whose fault each finding is."""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from fleet import ROOT, fail_on, print_header, print_row

LABELS = ROOT / "tests/emulator/android/robolectric/crashes.tsv"
BLAMES = {"app": "The app's own", "rig": "False"}


def fuzz(build: Path, flags: list[str], folder: Path) -> Any:
    command = [str(build / "troop"), "run", "-p", "io.appium.android.apis", f"--output={folder}"]
    command += ["--avd=troop_sim", f"--emulator={build / 'troop-robolectric'}", *flags]
    with tempfile.TemporaryDirectory() as home:
        private = {"HOME": home, "XDG_RUNTIME_DIR": home}
        subprocess.run(command, env=os.environ | private, stdout=subprocess.DEVNULL)
    return json.loads((folder / "summary.json").read_text())


def blame(finding: Path) -> str | None:
    stack = json.loads((finding / "finding.json").read_text())["report"]
    with LABELS.open() as file:
        rows = csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t")
        return next((row["blame"] for row in rows if row["stack holds"] in stack), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--seconds", type=int, default=600, help="of mix")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases = {"mix": [f"--duration={options.seconds}s"], "intents": ["--strategy=intents"]}

    runs = Path(tempfile.mkdtemp(prefix="api-demos-"))
    print_header(["", "Seconds", "Actions/s", "Fresh/s", "Activities", *BLAMES.values()])
    breaches = []
    for name, flags in cases.items():
        summary = fuzz(options.build, [f"--seed={options.seed}", *flags], runs / name)
        blamed = {each["title"]: blame(runs / name / each["dir"]) for each in summary["findings"]}
        blames = Counter(blamed.values())
        seconds, coverage = summary["seconds"], summary["coverage"]
        print_row(
            [
                f"`{name}`",
                f"{seconds:.0f}",
                f"{summary['actions'] / seconds:.1f}",
                f"{summary['fresh_actions'] / seconds:.1f}",
                f"{coverage['activities_seen']} of {coverage['activities_total']}",
                *(str(blames[each]) for each in BLAMES),
            ]
        )
        breaches += summary["problems"]
        breaches += [f"not in {LABELS.name}: {title}" for title in blamed if not blamed[title]]
    print(f"\nThe runs are in {runs}")
    fail_on(breaches)


if __name__ == "__main__":
    main()
