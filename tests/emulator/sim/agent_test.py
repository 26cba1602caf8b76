"""The simulator's agent against docs/agent.md."""

import struct
import time

from rig import PACKAGE, START_AGENT, Rig, centre, texts, wait_for

CHANGED, UNCHANGED, UNAVAILABLE = range(3)


class AgentProtocol(Rig):
    def tap(self, agent, *names):
        for name in names:
            self.shell("input tap {} {}".format(*centre(agent.read(), name)))

    def test_reads_keys_and_text(self):
        self.start("--no-latency")
        self.launch()
        agent = self.agent()
        self.assertEqual(agent.hello, (0, 1, 1))
        tree = agent.read(force=False)
        self.assertEqual(tree.get("activity"), f"{PACKAGE}/{PACKAGE}.LoginActivity")
        self.assertEqual([w.get("window-type") for w in tree], ["application", "system", "system"])
        self.assertIsNone(agent.read(force=False))
        self.assertEqual(agent.status, UNCHANGED)

        self.assertTrue(agent.text(centre(tree, "Email"), 'ü<"🙂'))
        self.assertFalse(agent.text(centre(tree, "Sign in"), "nowhere to go"))
        self.assertIn('ü<"🙂', texts(agent.read()))
        self.assertTrue(agent.key(4))
        self.assertIn("Launcher", agent.read().get("activity"))
        counts = self.stop()[0]
        self.assertEqual((counts["texts"], counts["keys"], counts["fresh"]), (2, 1, 2))

    def test_a_read_waits_at_its_barrier_but_holds_up_no_key(self):
        self.start()
        agent = self.agent()
        began = time.monotonic()
        agent.ask(1, struct.pack(">HB", 0, 0), number=1, barrier=(1, 300))
        agent.ask(2, struct.pack(">I", 82), number=2)
        answers = [struct.unpack_from(">BII", agent.message()) for _ in range(2)]
        self.assertEqual(answers, [(5, 2, 0), (4, 1, 0)])
        self.assertGreaterEqual(time.monotonic() - began, 0.3)

    def test_a_hung_app_blocks_reads_until_its_anr(self):
        self.start("--no-latency", "--anr-timeout", "50", "--no-release-count")
        self.launch()
        agent = self.agent()
        self.assertEqual(agent.hello, (0, 1, 0))
        self.tap(agent, "Skip for now", "Trips", "Offline maps", "Include photos", "Sync now")
        agent.read()
        self.assertEqual(agent.status, UNAVAILABLE)
        agent.key(4)
        wait_for(lambda: agent.read() is not None)
        self.assertIn("Close app", texts(agent.read()))

    def test_cuts_a_share_of_its_reads(self):
        self.start("--no-latency", "--tree-cut", "0.5")
        agent = self.agent()
        trees = [agent.read() for _ in range(60)]
        sizes = {"true": set(), None: set()}
        for tree in trees:
            if tree is not None:
                sizes[tree.get("partial")].add(len(list(tree.iter("node"))))
        self.assertIn(None, trees)
        self.assertEqual(len(sizes[None]), 1)
        self.assertLess(max(sizes["true"]), min(sizes[None]))
        self.assertAlmostEqual(self.stop()[0]["cut_trees"], 30, delta=12)

    def test_counts_inputs_by_app_and_widget(self):
        self.start("--no-latency", "--more-apps", "2", "--watch-area", "0,0,1080,2400")
        self.says("pm path dev.troop.second", "base.apk")
        self.says("am start -W dev.troop.third", "Status: ok")
        self.tap(self.agent(), "Skip for now")
        login = "dev.troop.third/dev.troop.third.LoginActivity"
        counts = self.stop()[0]
        self.assertEqual(counts["inputs_by_package"], {"dev.troop.third": 1})
        self.assertEqual(counts["inputs_by_activity"], {login: 1})
        self.assertEqual(counts["watched_fingers"], {login: 1})
        link = {"activity": login, "id": "dev.troop.third:id/link", "text": "Skip for now"}
        self.assertEqual(counts["widgets"], [{**link, "touches": 1, "activations": 1}])

    def test_there_is_one_ui_automation(self):
        self.start("--no-latency")
        agent = self.agent()
        self.assertIn("already registered", self.shell(START_AGENT))
        self.assertEqual(self.adb("shell", "uiautomator dump").returncode, 137)
        self.assertRaises(ConnectionRefusedError, self.open, "localabstract:test")
        agent.ask(99, b"")
        self.assertRaises(EOFError, agent.message)
        self.assertRegex(self.agent_process.makefile().read(), r"^failed: .*\n$")
        agent = self.agent()
        self.agent_process.close()
        self.assertRaises(EOFError, agent.message)
        self.assertIn("dumped", self.shell("uiautomator dump"))

    def test_app_process_needs_a_dex_and_lets_the_shell_load_a_writable_one(self):
        self.start()
        self.assertEqual(self.adb("shell", START_AGENT).returncode, 134)
        self.push_dex(0o644)
        self.assertEqual(self.open("exec:" + START_AGENT).makefile().readline(), "ready\n")

    def test_the_agent_neither_outlives_the_system_nor_starts_without_it(self):
        self.start("--no-latency", "--reboot-time", "600000")
        agent = self.agent()
        self.shell("su root kill -9 " + self.shell("pidof system_server"))
        self.assertRaises(EOFError, agent.message)
        failure = "failed: android.os.DeadObjectException\n"
        self.assertEqual(self.agent_process.makefile().read(), failure)
        self.assertEqual(self.shell(START_AGENT), failure)

    def test_no_agent(self):
        self.start("--no-agent")
        self.push_dex()
        self.assertEqual(self.adb("shell", START_AGENT).returncode, 134)
