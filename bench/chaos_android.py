"""The chaos test's campaigns on simulated emulators, each of which is a process."""

import contextlib
import os
import random
import re
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from chaos_stage import Json, Mishap, Stage, free_port, frozen, unique_name, wait_for

SPARED = 2
ANR_SECONDS = 4
LOSS_SECONDS = 10  # of silence, after which troop gives a device up


def converse(port: int, request: bytes) -> str:
    with socket.create_connection(("127.0.0.1", port), 10) as peer:
        peer.sendall(request)
        return peer.makefile("rb").read().decode(errors="replace")


class AndroidStage(Stage):
    def __init__(self, name: str, folder: Path, cleanup: contextlib.ExitStack, troop: Path) -> None:
        super().__init__(name, folder, cleanup)
        self.adb_port = free_port()
        self.environment["ANDROID_ADB_SERVER_PORT"] = str(self.adb_port)
        self.environment |= {"ADB_USB": "0", "ADB_EMU": "0", "ADB_MDNS": "0"}
        self.simulator = str(troop.with_name("troop-sim"))
        self.simulator_flags = [
            "--no-faults",
            "--stall-anr",
            f"--anr-timeout={ANR_SECONDS * 1000}",
            f"--fault-log={self.home}/faults",
        ]
        self.launched = False  # by troop
        self.adb_lock = threading.Lock()
        self.emulators: list[Emulator] = []

    def run_on_running(self, troop: Path, count: int, seed: int) -> None:
        self.start(["adb", "-L", f"tcp:{self.adb_port}", "nodaemon", "server"], "adb.log")
        for _ in range(count):
            self.start_emulator("--free-ports")
        wait_for(
            "adb", lambda: converse(self.adb_port, b"000chost:devices").count("\tdevice") == count
        )
        self.run(troop, ["-p", "dev.troop.demo"], seed)
        self.cast()

    def run_on_launched(self, troop: Path, count: int, seed: int) -> None:
        self.launched = True
        flags = ["--avd=troop_sim", f"--emulator={self.simulator}", f"-j{count}"]
        flags += [f"--emulator-arg={flag}" for flag in self.simulator_flags]
        self.run(troop, ["-p", "dev.troop.demo", *flags], seed)
        self.adb_port = int(re.findall(r"adb -P (\d+)", (self.home / "troop.log").read_text())[0])
        self.cast()

    def start_emulator(self, *flags: str) -> None:
        self.start([self.simulator, *self.simulator_flags, *flags], "simulator.log")

    def cast(self) -> None:
        serials = [device["serial"] for device in self.devices()]
        self.spared = serials[:SPARED]
        self.emulators = [Emulator(self, serial) for serial in serials[SPARED:]]

    def victims(self) -> list[list[Mishap]]:
        first, *others = (emulator.mishaps() for emulator in self.emulators)
        # Seldom, since it also excuses the ANRs of the freezes that follow.
        return [[*first, *[Mishap("starvation", self.emulators[0].starve)] * 2], *others]

    def crashes(self) -> set[str]:
        return {line.split()[1] for line in (self.home / "faults").read_text().splitlines()}

    def may_suspect(self, finding: Json) -> bool:
        return bool(finding["kind"] == "anr")


class Emulator:
    def __init__(self, stage: AndroidStage, serial: str) -> None:
        self.stage = stage
        self.serial = serial
        self.port = int(serial.removeprefix("emulator-"))

    def mishaps(self) -> list[Mishap]:
        return [
            Mishap("crash", self.crash),
            Mishap("native crash", lambda dice: self.cue(f"native {unique_name(dice)}")),
            Mishap("low-memory kill", lambda _: self.cue("low-memory")),
            Mishap("low-memory kill, old log", lambda _: self.cue("low-memory old")),
            Mishap("agent killed", lambda _: self.kill_process("app_process")),
            Mishap("short freeze", self.freeze_briefly),
            Mishap("crash, then reboot", self.reboot, True),
            Mishap("adb server killed, then crash", self.kill_adb_server),
            Mishap("system_server killed", lambda _: self.kill_process("system_server"), True),
            Mishap("crash, then emulator killed", self.kill, True),
            Mishap("freeze for good", self.freeze_for_good, True)
            if self.stage.launched
            else Mishap("long freeze, then crash", self.freeze_until_lost, True),
        ]

    def console(self, command: str) -> str:
        token = (self.stage.home / ".emulator_console_auth_token").read_text().strip()
        return converse(self.port, f"auth {token}\n{command}\nquit\n".encode())

    def pid(self) -> int:
        return int(re.findall(r"pid_(\d+)\.ini", self.console("avd discoverypath"))[0])

    def adb(self, service: str) -> str:
        with socket.create_connection(("127.0.0.1", self.stage.adb_port), 10) as peer:
            reader = peer.makefile("rb")
            for request in (f"host:transport:{self.serial}", service):
                peer.sendall(f"{len(request):04x}{request}".encode())
                if reader.read(4) != b"OKAY":
                    raise ConnectionRefusedError(service)
            return reader.read().decode()

    def try_cue(self, words: str) -> bool:
        return self.console(f"cue {words}").count("OK\r\n") == 3  # the greeting's, auth's and ours

    def cue(self, words: str) -> None:
        wait_for(f"the app on {self.serial}", lambda: self.try_cue(words))

    @contextlib.contextmanager
    def attended(self) -> Iterator[None]:
        """While troop follows the log. What is logged unseen and then wiped, nobody could tell."""

        def is_attended() -> bool:
            return all(self.adb(f"exec:pidof {name}") for name in ("app_process", "dev.troop.demo"))

        wait_for(f"troop on {self.serial}", is_attended)
        with self.stage.adb_lock:
            wait_for(f"troop on {self.serial}", is_attended)
            yield

    def crash(self, dice: random.Random) -> None:
        self.cue(f"crash {unique_name(dice)}")
        time.sleep(0.05)

    def kill_process(self, name: str) -> None:
        with self.attended():
            self.adb("exec:su root kill -9 " + self.adb(f"exec:pidof {name}").strip())

    def reboot(self, dice: random.Random) -> None:
        with self.attended():
            self.crash(dice)
            self.adb("reboot:")

    def kill_adb_server(self, dice: random.Random) -> None:
        with self.attended():
            converse(self.stage.adb_port, b"0009host:kill")
            self.crash(dice)

    def kill(self, dice: random.Random) -> None:
        with self.attended():
            pid = self.pid()
            self.crash(dice)
            os.kill(pid, signal.SIGKILL)
        if not self.stage.launched:
            time.sleep(1)
            self.stage.start_emulator("-port", str(self.port))

    def freeze_briefly(self, dice: random.Random) -> None:
        with self.attended():
            pid = self.pid()
        with frozen(pid):
            time.sleep(ANR_SECONDS + dice.uniform(0.2, 2))

    def freeze_until_lost(self, dice: random.Random) -> None:
        with self.attended():
            pid = self.pid()
        with frozen(pid):
            time.sleep(LOSS_SECONDS + dice.uniform(0.5, 3))
        self.crash(dice)

    def freeze_for_good(self, _: random.Random) -> None:
        with self.attended():
            pid = self.pid()
        with frozen(pid):
            wait_for("troop to end a frozen emulator", lambda: not Path(f"/proc/{pid}").exists())

    def starve(self, _: random.Random) -> None:
        """The simulator needs too little CPU to miss a deadline, so its ANR comes on cue."""
        busy = ["timeout", "4", "sh", "-c", "while :; do :; done"]
        with self.attended():
            loops = [subprocess.Popen(busy) for _ in range(8 * (os.cpu_count() or 1))]
        time.sleep(3)
        with contextlib.suppress(OSError):
            self.try_cue("anr")
        for loop in loops:
            loop.wait()
