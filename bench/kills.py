#!/usr/bin/env python3
"""Kills simulated campaigns at random moments, and checks that each resumes with nothing lost."""

import argparse
import hashlib
import json
import os
import random
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fleet import ROOT, fail_on, print_header, print_row

CASES = {
    "mix": ["--jobs=4", "--rate=50", "--actions=4000"],
    "intents": ["--jobs=6", "--strategy=intents", "--crash-wait=3s"],
}
# What a kill waits for, and the most seconds that it then lets pass.
MOMENTS = {"start-up": 0.5, "any time": 8.0, "mid-write": 0.0, "announcement": 0.05}
COUNTS = [*(f"Kills: {moment}" for moment in MOMENTS), "Campaigns", "Announced", "Stored"]
ANNOUNCEMENT = re.compile(r"^troop: (?:found|suspected) on \S+: (.*)\n", re.MULTILINE)
PATIENCE_SECONDS = 600
FINDINGS = 1  # troop's exit status


class Breach(Exception):
    pass


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Breach(otherwise)


def parse(text: str, file: Path) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise Breach(f"{file}: {error}") from error


def read_json(file: Path) -> Any:
    return parse(file.read_text(), file)


def read_lines(file: Path) -> list[Any]:
    """Those after the header. A kill may cut an appended line short, which is then no line."""
    return [parse(line.decode(), file) for line in file.read_bytes().split(b"\n")[1:-1]]


class Auditor:
    """Remembers what a run folder has held, and raises Breach when any of it is lost."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._highest: dict[str, int] = {}
        self._decoded: set[bytes] = set()

    def check(self, announced: list[str]) -> dict[str, Any]:
        """Returns each finding on disk by its title."""
        findings = [self._check_finding(each) for each in self._folder.glob("findings/[!.]*")]
        stored = {finding["title"]: finding for finding in findings}
        expect(len(stored) == len(findings), "two folders share a title")
        for title in announced:
            expect(stored.get(title, {}).get("filmed"), f"announced, but not whole: {title}")
        counts = {f"finding.json: {title}": each["count"] for title, each in stored.items()}
        if (self._folder / "summary.json").exists():
            summary = read_json(self._folder / "summary.json")
            counts |= {f"summary: {each['title']}": each["count"] for each in summary["findings"]}
            counts |= {key: summary[key] for key in ("actions", "fresh_actions", "resumes")}
        for key, before in self._highest.items():
            expect(counts.get(key, -1) >= before, f"{key} fell from {before} to {counts.get(key)}")
        self._highest = counts
        return stored

    def check_end(self, announced: list[str]) -> None:
        stored = self.check(announced)
        summary = read_json(self._folder / "summary.json")
        expect(summary["status"] == "findings", f"the status is {summary['status']}")
        expect(not summary["problems"], f"unfinished: {summary['problems']}")
        listed = {each["title"]: each["count"] for each in summary["findings"]}
        on_disk = {title: finding["count"] for title, finding in stored.items()}
        expect(listed == on_disk, f"the summary lists {listed}, and the disk holds {on_disk}")
        left = [each for name in (".*/", "*.part", "*.reel") for each in self._folder.rglob(name)]
        expect(not left, f"drafts are left: {left}")

    def _check_finding(self, folder: Path) -> Any:
        # A kill may come before the video has been made from its reel.
        film = "backtrack.mp4" if (folder / "backtrack.mp4").exists() else "backtrack.reel"
        for name in ("finding.json", "trace.jsonl", "log.txt", film):
            expect(
                (folder / name).exists() and (folder / name).stat().st_size, f"no {folder / name}"
            )
        for trace in folder.glob("*.jsonl"):
            expect(read_lines(trace), f"{trace} has no steps")
        for video in folder.glob("[!.]*.mp4"):
            self._decode(video)
        return read_json(folder / "finding.json") | {"filmed": film.endswith(".mp4")}

    def _decode(self, video: Path) -> None:
        digest = hashlib.sha256(video.read_bytes()).digest()
        if digest not in self._decoded:
            command = ["ffmpeg", "-v", "error", "-i", str(video), "-f", "framecrc", "-"]
            result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
            expect(b"\n0," in result.stdout and not result.stderr, f"{video}: {result.stderr!r}")
            self._decoded.add(digest)


class Campaign:
    """One run folder, through all its kills."""

    def __init__(self, command: list[str], home: Path) -> None:
        home.mkdir()
        self.folder = home / "run"
        self._command = [*command, "--resume", f"--output={self.folder}"]
        self._log = home / "stderr"
        self._auditor = Auditor(self.folder)

    def announced(self) -> list[str]:
        return ANNOUNCEMENT.findall(self._log.read_text())

    def stored(self) -> int:
        return len(read_json(self.folder / "summary.json")["findings"])

    def attempts(self) -> list[tuple[int, str]]:
        file = self.folder / "attempts.jsonl"
        lines = read_lines(file) if file.exists() else []
        return sorted((line["attempt"], line["command"]) for line in lines)

    def kill(self, moment: str, rng: random.Random) -> bool:
        """False if the campaign ended first."""
        with self._start() as troop:
            has_come = self._cue(moment, rng)
            deadline = time.monotonic() + PATIENCE_SECONDS
            while troop.poll() is None and not has_come() and time.monotonic() < deadline:
                time.sleep(0.0002)
            time.sleep(rng.uniform(0, MOMENTS[moment]))
            troop.kill()
        expect(time.monotonic() < deadline, "troop hung")
        expect(troop.returncode in (-signal.SIGKILL, FINDINGS), f"exit status {troop.returncode}")
        self._auditor.check(self.announced())
        attempts = self.attempts()
        expect(len(dict(attempts)) == len(attempts), "an attempt is listed twice")
        return troop.returncode == -signal.SIGKILL

    def finish(self) -> None:
        with self._start() as troop:
            try:
                expect(troop.wait(PATIENCE_SECONDS) == FINDINGS, f"exit status {troop.returncode}")
            finally:
                troop.kill()
        self._auditor.check_end(self.announced())

    def _start(self) -> subprocess.Popen[bytes]:
        environment = os.environ | {"TMPDIR": str(self.folder.parent)}
        with self._log.open("a") as log:
            return subprocess.Popen(
                self._command, stdout=subprocess.DEVNULL, stderr=log, env=environment
            )

    def _cue(self, moment: str, rng: random.Random) -> Callable[[], bool]:
        if moment == "announcement":
            known, give_up = len(self.announced()), time.monotonic() + MOMENTS["any time"]
            return lambda: len(self.announced()) > known or time.monotonic() > give_up
        if moment == "mid-write":
            old, due = self._drafts(), time.monotonic() + rng.uniform(0, MOMENTS["any time"] / 2)
            return lambda: time.monotonic() > due and bool(self._drafts() - old)
        return lambda: True

    def _drafts(self) -> set[Path]:
        patterns = ("*.part", "findings/.*", "findings/[!.]*/.*")
        return {draft for pattern in patterns for draft in self.folder.glob(pattern)}


def torment(command: list[str], kills: int, rng: random.Random, home: Path) -> list[str]:
    """Starts a new campaign whenever one ends, until the kills are spent. Returns table cells."""
    planned = []
    if "--strategy=intents" in command:
        undisturbed = Campaign(command, home / "undisturbed")
        undisturbed.finish()
        planned = undisturbed.attempts()
        expect(planned, "the sweep made no attempt")

    counts: Counter[str] = Counter()
    while kills > 0:
        counts["Campaigns"] += 1
        campaign = Campaign(command, home / str(counts["Campaigns"]))
        while kills > 0 and campaign.kill(moment := rng.choice(list(MOMENTS)), rng):
            counts[f"Kills: {moment}"] += 1
            kills -= 1
        campaign.finish()
        made = campaign.attempts()
        odd = (Counter(made) - Counter(planned)) + (Counter(planned) - Counter(made))
        expect(not odd, f"attempts that were not made exactly once: {sorted(odd)}")
        counts["Announced"] += len(set(campaign.announced()))
        counts["Stored"] += campaign.stored()
    return [str(counts[name]) for name in COUNTS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--troop", type=Path, default=ROOT / "build/troop")
    parser.add_argument("--kills", type=int, default=50, help="for each case")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--case", choices=CASES, help="run only this one")
    options = parser.parse_args()

    print_header(["Simulated", *COUNTS])
    breaches = []
    for name in [options.case] if options.case else CASES:
        home = Path(tempfile.mkdtemp(prefix="kills-"))
        command = [str(options.troop), "run", "--sim", f"--seed={options.seed}", *CASES[name]]
        try:
            print_row([name, *torment(command, options.kills, random.Random(options.seed), home)])
            shutil.rmtree(home)
        except Breach as breach:
            breaches.append(f"{name}: {breach}. The runs are kept in {home}")
    fail_on(breaches)


if __name__ == "__main__":
    main()
