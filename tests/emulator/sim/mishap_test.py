"""What can be made to befall a running instance, as the real adb client sees it."""

import signal
import time

from rig import PACKAGE, Rig, wait_for


class Mishaps(Rig):
    def log(self) -> str:
        return self.shell("logcat -d -b all")

    def cue(self, *words: str) -> str:
        return self.adb("emu", "cue", *words).stdout.decode()

    def test_a_crash_on_cue_is_on_record_at_once(self) -> None:
        record = self.home / "faults"
        self.start("--no-latency", "--fault-log", str(record))
        self.assertIn("KO: the app is not running", self.cue("crash", "early"))
        self.launch()
        self.cue("crash", "otter")
        self.assertEqual(record.read_text(), f"{self.serial} otter\n")
        self.assertIn(f"at {PACKAGE}.Cue.otter(", self.log())

    def test_a_reboot_forgets_the_log_and_the_processes(self) -> None:
        self.start("--no-latency", "--reboot-time", "100")
        self.launch()
        self.adb("reboot")
        wait_for(lambda: self.shell("pidof system_server"))
        self.assertNotIn(PACKAGE, self.log())
        self.says(f"pidof {PACKAGE}", "", 1)
        self.launch()

    def test_a_reboot_may_take_no_time(self) -> None:
        self.start("--no-latency", "--reboot-time", "0")
        self.adb("reboot")
        wait_for(lambda: self.shell("getprop sys.boot_completed").strip() == "1")

    def test_only_root_can_kill_the_system_and_the_app_goes_with_it(self) -> None:
        self.start("--no-latency", "--reboot-time", "600000")
        self.launch()
        pid = self.shell("pidof system_server").strip()
        self.says(f"kill -9 {pid}", "Operation not permitted", 1)
        self.says(f"su root kill -9 {pid}", "")
        self.assertIn("DeadSystemException", self.log())
        self.says("pm list packages", "Can't find service", 20)
        self.says("getprop sys.boot_completed", "1")

    def test_a_thaw_brings_an_anr(self) -> None:
        self.start("--no-latency", "--stall-anr", "--anr-timeout", "200")
        self.launch()
        self.process.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        self.process.send_signal(signal.SIGCONT)
        wait_for(lambda: f"ANR in {PACKAGE}" in self.log())
