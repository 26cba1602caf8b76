"""The command line, the discovery files and the console."""

import os
import subprocess

from rig import PATIENCE, PROGRAM, Rig, receive, wait_for


class Process(Rig):
    def run_alone(self, *flags):
        return subprocess.run(
            [PROGRAM, *flags],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def console(self, port):
        peer = self.connect(int(port))

        def hear():
            reply = ""
            while not (reply.endswith("\n") and reply.splitlines()[-1][:2] in ("OK", "KO")):
                reply += receive(peer, 1).decode()
            return reply

        def say(line):
            peer.sendall(line.encode() + b"\n")
            return hear()

        self.assertIn("Authentication required", hear())
        return say

    def token(self):
        return (self.home / ".emulator_console_auth_token").read_text()

    def test_bad_flags_are_named(self):
        for flags in (
            "-nonsense",
            "-port",
            "-port 20001",
            "--instances 0",
            "--app fancy",
            "--tree-lag 9-3",
            "--drop-input nan",
            "--free-ports -grpc 20000",
            "--stats /missing/folder/stats.json",
        ):
            with self.subTest(flags):
                result = self.run_alone(*flags.split())
                self.assertEqual(result.returncode, 2)
                self.assertIn(flags.split()[0], result.stderr)

    def test_a_taken_port_is_an_error_that_leaves_no_file(self):
        self.start()
        result = self.run_alone("-port", self.found["port.serial"])
        self.assertEqual(result.returncode, 1)
        self.assertIn(self.found["port.serial"], result.stderr)
        self.assertEqual(len(self.discovered()), 1)

    def test_each_instance_has_a_live_id_and_is_listed_by_adb(self):
        self.start("-no-window", "-gpu", "host", "-read-only", count=20)
        for pid, found in self.discovered().items():
            os.kill(pid, 0)
            self.assertEqual(int(found["port.adb"]), int(found["port.serial"]) + 1)
            self.assertTrue(found["grpc.token"].endswith("="))
        wait_for(lambda: self.adb("devices").stdout.count(b"\tdevice") == 20)
        self.assertEqual(len({device["serial"] for device in self.stop()}), 20)

    def test_the_console_wants_its_token(self):
        self.start("-avd", "Pixel")
        say = self.console(self.found["port.serial"])
        for line in ("kill", ""):
            self.assertIn("KO: unknown command", say(line))
        self.assertEqual(say("avd status"), "KO:  bad sub-command\r\n")
        self.assertEqual(say("auth"), "KO: missing authentication token\r\n")
        self.assertIn("KO: authentication token does not match", say("auth wrong"))
        self.assertTrue(say(f"auth {self.token()}\r").endswith("OK\r\n"))
        self.assertEqual(say("avd name"), "Pixel\r\nOK\r\n")

    def test_adb_emu_gives_every_command(self):
        self.start("--no-latency", "-avd", "Pixel")
        self.launch()
        file = self.home / f"avd/running/pid_{self.process.pid}.ini"
        for command, reply in [
            ("help", "    rotate\r\n"),
            ("ping", "I am alive!\r\nOK"),
            ("avd name", "Pixel\r\nOK"),
            ("avd status", "virtual device is running\r\nOK"),
            ("avd discoverypath", f"{file}\r\nOK"),
            ("avd snapshot load a", "KO: Snapshot load is disabled"),
            ("rotate", "OK"),
            ("cue anr", "OK"),
            ("exit", ""),
        ]:
            self.assertIn(reply, self.adb("emu", *command.split()).stdout.decode())
        self.says("dumpsys window", "mRotation=3")
        self.assertIn(b"OK: killing emulator, bye bye\r\nOK\r\n", self.adb("emu", "kill").stdout)
        self.process.wait(PATIENCE)
        self.assert_all_were_called("console")

    def test_kill_ends_one_instance_and_the_last_ends_the_process(self):
        self.start(count=2)
        for left, found in zip((1, 0), self.discovered().values(), strict=True):
            self.assertIsNone(self.process.poll())
            say = self.console(found["port.serial"])
            say(f"auth {self.token()}")
            self.assertEqual(say("kill"), "OK: killing emulator, bye bye\r\n")
            wait_for(lambda left=left: len(self.discovered()) == left)
        self.assertEqual(self.process.wait(PATIENCE), 0)
