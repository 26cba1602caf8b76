"""adbutils, a client with its own adb protocol and its own parsers, against the simulator."""

import os
import random
import re
import xml.etree.ElementTree as ET

import adbutils
from rig import DEX, PACKAGE, PATIENCE, START_AGENT, Agent, Rig, centre, receive, texts, wait_for

# If the test's server died, adbutils would start one on the usual port.
os.environ["ADBUTILS_ADB_PATH"] = "/bin/false"

APK = "/data/local/tmp/demo.apk"
CAMERA = f"{PACKAGE} android.permission.CAMERA"
TRAILS = f"--uri content://{PACKAGE}.trails/trails"
RECEIVER = f"{PACKAGE}/.WeatherReceiver"
SERVICE = f"-n {PACKAGE}/.DownloadService"

# Commands that succeed in this order, each with a pattern for what it prints.
TOUR = [
    ("true && false || echo -n a | cat | grep a", "^a$"),
    ("sleep 0; date +%Y", r"^\d{4}$"),
    ("id; su root id -u", r"^uid=2000\(shell\).*\n0$"),
    ("echo | read", "^$"),
    ("getprop ro.build.version.sdk", "^34$"),
    ("log -t tour here; logcat -d -s tour", "I tour +: here$"),
    ("screenrecord --help", "--time-limit"),
    ("am get-current-user", "^0$"),
    (f"am start -W {PACKAGE}", "Status: ok"),
    (f"cmd activity start-activity -W -n {PACKAGE}/.NearbyActivity", "Status: ok"),
    (f"am send-trim-memory {PACKAGE} RUNNING_LOW", "^$"),
    (f"am broadcast -a a -n {RECEIVER}", "Broadcast completed"),
    (f"cmd deviceidle tempwhitelist {PACKAGE}", "^$"),
    (f"am startservice {SERVICE}", "^Starting service"),
    (f"am start-service {SERVICE}", "^Starting service"),
    (f"am start-foreground-service {SERVICE}", "^Starting service"),
    (f"content query {TRAILS}", "^Row: 0 _id="),
    (f"content insert {TRAILS} --bind name:s:a", "^$"),
    (f"content update {TRAILS} --bind name:s:b", "^$"),
    (f"content delete {TRAILS}", "^$"),
    ("ps -A -o PID,ARGS", rf"\d+ {PACKAGE}"),
    (f"am kill {PACKAGE}; pidof {PACKAGE}", r"^\d+$"),
    ("dumpsys activity activities", "topResumedActivity=.*NearbyActivity"),
    ("dumpsys input", "Input Dispatcher State"),
    ("dumpsys input_method", "mInputShown=false"),
    ("dumpsys power", "mWakefulness=Awake"),
    (f"dumpsys package {PACKAGE}", rf"Package \[{PACKAGE}\]"),
    ("cmd statusbar expand-notifications; dumpsys window", "mCurrentFocus=.*NotificationShade"),
    ("cmd statusbar collapse; wm dismiss-keyguard; dumpsys window", f"mCurrentFocus=.*{PACKAGE}"),
    ("uiautomator dump", "dumped to"),
    ("rm /sdcard/window_dump.xml", "^$"),
    ("input tap 1 1200; input swipe 500 900 500 1200 1; input text a; cmd input keyevent 0", "^$"),
    ("wm size; cmd window density", "1080x2400\n.*420$"),
    ("settings put secure a b; cmd settings get secure a; settings delete secure a", "^b\nDeleted"),
    ("svc wifi disable; svc data disable; settings get global wifi_on", "^0$"),
    ("cmd battery unplug; cmd battery set level 9; dumpsys battery; cmd battery reset", "level: 9"),
    ("cmd connectivity airplane-mode", "^disabled$"),
    ("cmd uimode night yes", "^Night mode: yes$"),
    (f"cmd locale set-app-locales {PACKAGE} --locales fr", "^$"),
    (f"cmd locale get-app-locales {PACKAGE}", r"are \[fr\]$"),
    (f"pm grant {CAMERA}; pm revoke {CAMERA}", "^$"),
    (f"pm disable-user {PACKAGE}; pm enable {PACKAGE}", "disabled-user\n.*enabled$"),
    (f"su root pm disable {RECEIVER}; su root pm default-state {RECEIVER}", "disabled\n.*default$"),
    (f"cmd package resolve-activity --brief {PACKAGE}", r"/\.SplashActivity$"),
    (f"cmd package query-activities --components {PACKAGE}", r"/\.SplashActivity$"),
    (f"pm path {PACKAGE}; pm list packages -3", f"/base.apk\npackage:{PACKAGE}$"),
    (f"am force-stop {PACKAGE}; pm clear {PACKAGE}", "^Success$"),
    (f"pm uninstall {PACKAGE}; pm install {APK}", "^Success\nSuccess$"),
]


class Adbutils(Rig):
    def setUp(self):
        self.start("--no-latency", "--no-faults", "--reboot-time", "100", "--anr-timeout", "600000")
        self.client = adbutils.AdbClient("127.0.0.1", self.adb_port, PATIENCE)
        self.device = self.client.device(self.serial)

    def prints(self, script, pattern):
        result = self.device.shell2(script, rstrip=True, v2=True)
        self.assertRegex(result.output, pattern, script)
        self.assertEqual(result.returncode, 0, script)
        return result.output

    def service(self, name):
        connection = self.enterContext(self.device.open_transport())
        connection.send_command(name)
        connection.check_okay()
        return connection.conn

    def test_every_service_program_and_verb(self):
        self.move_files()
        for script, pattern in TOUR:
            with self.subTest(script):
                self.prints(script, pattern)
        self.install_in_sessions()
        self.start_and_kill_the_agent()
        self.reboot(lambda: self.service("reboot:"))
        self.reboot(self.device.reboot)
        self.assert_all_were_called("adb", "sync", "program", "cmd", "verb")

    def move_files(self):
        sync, data = self.device.sync, random.Random(1).randbytes(200_000)
        sync.push(data, "/sdcard/data", mode=0o600)
        found = sync.stat("/sdcard/data")
        self.assertEqual((found.size, found.mode), (len(data), 0o100666))
        self.assertTrue(sync.read_bytes("/sdcard/data") == data)
        self.assertFalse(sync.exists("/sdcard/none"))
        with self.assertRaisesRegex(adbutils.AdbError, "path too long"):
            sync.read_bytes("/sdcard/" + "a" * 1017)
        sync.push(os.environ["TROOP_DEMO_APK"], APK)
        peer = self.service("sync:")
        peer.sendall(b"QUIT\0\0\0\0")
        self.assertEqual(peer.recv(1), b"")

    def install_in_sessions(self):
        for ending in ("commit", "abandon"):
            session = re.search(r"\d+", self.prints("pm install-create", "^Success"))[0]
            self.prints(f"pm install-write {session} base.apk {APK}", "^Success")
            self.prints(f"pm install-{ending} {session}", "^Success$")

    def start_and_kill_the_agent(self):
        self.device.sync.push(b"dex\n035\0", DEX, mode=0o444)
        self.assertEqual(receive(self.service("exec:" + START_AGENT), 6), b"ready\n")
        link = self.device.create_connection(adbutils.Network.LOCAL_ABSTRACT, "test")
        self.assertEqual(Agent(self.enterContext(link)).read().tag, "hierarchy")
        self.prints("kill -9 " + self.device.shell("pidof app_process"), "^$")
        self.assertEqual(link.recv(1), b"")

    def reboot(self, how):
        def is_fresh():
            try:
                result = self.device.shell2("pidof system_server && logcat -d -s old", v2=True)
                return result.returncode == 0 and "before" not in result.output
            except (adbutils.AdbError, OSError):
                return False

        self.prints("log -t old before", "^$")
        how()
        wait_for(is_fresh)

    def test_it_knows_the_device(self):
        listed = {entry.serial: entry for entry in self.client.list(extended=True)}[self.serial]
        self.assertEqual(listed.state, "device")
        self.assertEqual(listed.tags["product"], self.device.prop.name)
        self.assertEqual(set(self.device.get_features().split(",")), {"cmd", "shell_v2"})
        self.assertEqual(self.device.window_size(landscape=False), (1080, 2400))
        battery = self.device.battery()
        self.assertEqual((battery.level, battery.present, battery.ac_powered), (100, True, True))
        self.assertEqual(self.device.shell2("nope").returncode, 127)  # through the older shell

    def test_it_installs_an_app_and_types_into_it(self):
        device = self.device
        device.uninstall(PACKAGE)
        self.assertNotIn(PACKAGE, device.list_packages())
        device.sync.push(os.environ["TROOP_DEMO_APK"], APK)
        device.install_remote(APK, clean=True)
        self.assertIn(PACKAGE, device.list_packages(["-3"]))
        info = device.app_info(PACKAGE)
        self.assertEqual((info.version_name, info.version_code), ("1.0", 1))

        device.app_start(PACKAGE, ".SplashActivity")
        wait_for(lambda: device.app_current().activity == f"{PACKAGE}.LoginActivity")
        device.click(*centre(ET.fromstring(device.dump_hierarchy()), "Email"))
        device.send_keys("ab")
        device.keyevent("DEL")
        self.assertIn("a", texts(ET.fromstring(device.dump_hierarchy())))
        device.app_stop(PACKAGE)
        self.assertNotEqual(device.app_current().package, PACKAGE)
