"""A troop-sim and a private adb server, for the tests beside this file."""

import json
import os
import socket
import struct
import subprocess
import tempfile
import time
import unittest
import xml.etree.ElementTree as ET
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = os.environ["TROOP_SIM"]
PACKAGE = "dev.troop.demo"
DEX = "/data/local/tmp/troop-agent.dex"
START_AGENT = f"CLASSPATH={DEX} app_process / dev.troop.agent.Main test"
PATIENCE = 30


def wait_for(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.01)
    return result


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def receive(peer: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := peer.recv(size - len(data))):
            raise EOFError
        data += more
    return data


class Rig(unittest.TestCase):
    """Gives each test class an adb server, and each test the simulators that it starts."""

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.adb_port = free_port()
        cls.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(cls.home),
            "TMPDIR": str(cls.home),
            "XDG_RUNTIME_DIR": str(cls.home),
            "ANDROID_ADB_SERVER_PORT": str(cls.adb_port),
            "ADB_USB": "0",
            "ADB_EMU": "0",
            "ADB_MDNS": "0",
            "ADB_LOCAL_TRANSPORT_MAX_PORT": "5554",
            **{name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")},
        }
        server = subprocess.Popen(
            ["adb", "nodaemon", "server"], env=cls.environment, stderr=subprocess.DEVNULL
        )
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.kill)
        wait_for(cls.server_listens)

    @classmethod
    def server_listens(cls) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", cls.adb_port)) == 0

    def start(
        self, *flags: str, count: int = 1, ports: tuple[str, ...] = ("--free-ports",)
    ) -> None:
        stats = self.home / "stats.json"
        command = [PROGRAM, *ports, "--instances", str(count), "--stats", str(stats), *flags]
        self.process = subprocess.Popen(command, env=self.environment)
        self.addCleanup(self.stop)
        wait_for(lambda: len(self.discovered()) == count)
        self.found = self.discovered()[self.process.pid]
        self.serial = "emulator-" + self.found["port.serial"]
        wait_for(lambda: self.adb("get-state").stdout == b"device\n")

    def stop(self) -> list[dict[str, Any]]:
        """Ends the simulator, which must go cleanly, and returns its counts."""
        self.process.terminate()
        self.assertEqual(self.process.wait(PATIENCE), 0)
        self.assertEqual(self.discovered(), {})
        return json.loads((self.home / "stats.json").read_text())["devices"]

    def assert_all_were_called(self, *kinds: str) -> None:
        """Ends the simulator, which lists all that it serves. Nothing may have been left out."""
        calls = self.stop()[0]["calls"]
        unused = [(kind, name) for kind in kinds for name, n in calls[kind].items() if n == 0]
        self.assertEqual(unused, [])

    def discovered(self) -> dict[int, dict[str, str]]:
        return {
            int(file.stem[4:]): dict(line.split("=", 1) for line in file.read_text().splitlines())
            for file in self.home.glob("avd/running/pid_*.ini")
        }

    def adb(self, *words: object, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        command = ["adb", "-s", self.serial, *map(str, words)]
        return subprocess.run(
            command, env=self.environment, input=stdin, capture_output=True, timeout=PATIENCE
        )

    def shell(self, script: str) -> str:
        return self.adb("shell", script).stdout.decode()

    def says(self, script: str, expected: str, status: int = 0) -> None:
        result = self.adb("shell", script)
        self.assertIn(expected, (result.stdout + result.stderr).decode(), script)
        self.assertEqual(result.returncode, status, script)

    def connect(self, port: int) -> socket.socket:
        return self.enterContext(socket.create_connection(("127.0.0.1", port), PATIENCE))

    def open(self, service: str) -> socket.socket:
        """A stream to one of the device's services, through the adb server."""
        peer = self.connect(self.adb_port)
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for request in (f"host:transport:{self.serial}", service):
            peer.sendall(f"{len(request):04x}{request}".encode())
            if receive(peer, 4) != b"OKAY":
                raise ConnectionRefusedError(service)
        return peer

    def launch(self) -> None:
        self.assertIn("Status: ok", self.shell(f"am start -W {PACKAGE}"))

    def push_dex(self, mode: int = 0o444) -> None:
        dex = self.home / "agent.dex"
        dex.unlink(missing_ok=True)
        dex.write_bytes(b"dex\n035\0")
        dex.chmod(mode)
        self.assertEqual(self.adb("push", dex, DEX).returncode, 0)

    def agent(self) -> "Agent":
        self.push_dex()
        self.agent_process = self.open("exec:" + START_AGENT)
        self.assertEqual(receive(self.agent_process, 6), b"ready\n")
        return Agent(self.open("localabstract:test"))


class Agent:
    """troop's side of docs/agent.md."""

    def __init__(self, peer: socket.socket) -> None:
        self.peer = peer
        self.hello = struct.unpack(">BIB", self.message())

    def message(self) -> bytes:
        return receive(self.peer, struct.unpack(">I", receive(self.peer, 4))[0])

    def ask(self, kind: int, fields: bytes, number: int = 1, barrier=(0, 0)) -> None:
        body = struct.pack(">BIIH", kind, number, *barrier) + fields
        self.peer.sendall(struct.pack(">I", len(body)) + body)

    def read(self, barrier=(0, 0), force: bool = True) -> ET.Element | None:
        self.ask(1, struct.pack(">HB", 5000, force), barrier=barrier)
        answer = self.message()
        _, _, self.releases, self.status, self.settled, size = struct.unpack_from(">BIIBBI", answer)
        return ET.fromstring(answer[15:]) if size else None

    def key(self, code: int) -> bool:
        self.ask(2, struct.pack(">I", code))
        return self.message()[-1] == 1

    def text(self, point: tuple[int, int], text: str) -> bool:
        data = text.encode()
        self.ask(3, struct.pack(">III", *point, len(data)) + data)
        return self.message()[-1] == 1


def centre(tree: ET.Element, text: str) -> tuple[int, int]:
    node = [n for n in tree.iter("node") if text in (n.get("text"), n.get("content-desc"))][-1]
    left, top, right, bottom = map(int, node.get("bounds")[1:-1].replace("][", ",").split(","))
    return (left + right) // 2, (top + bottom) // 2


def texts(tree: ET.Element) -> set[str]:
    return {node.get("text") for node in tree.iter("node")}
