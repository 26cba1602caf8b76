"""Google's generated stubs against the simulator."""

import struct

import grpc
from android_env.proto import emulator_controller_pb2 as pb
from android_env.proto.emulator_controller_pb2_grpc import EmulatorControllerStub
from google.protobuf.empty_pb2 import Empty
from rig import PATIENCE, Rig, centre, texts, wait_for

Code = grpc.StatusCode
TOOLBAR = bytes((0x0B, 0x6E, 0x63))


def box(width, height, **more):
    return pb.ImageFormat(format=pb.ImageFormat.RGB888, width=width, height=height, **more)


def tap(x, y):
    return [pb.TouchEvent(touches=[pb.Touch(x=x, y=y, pressure=force)]) for force in (1024, 0)]


def input_event(event):
    """android-env predates InputEvent, so its messages are wrapped in one by hand."""
    field = {pb.KeyboardEvent: 1, pb.TouchEvent: 2}.get(type(event))
    body = event.SerializeToString()
    return bytes((field << 3 | 2, len(body))) + body if field else b""


def pixel(image, x, y):
    start = (y * image.format.width + x) * 3
    return image.image[start : start + 3]


class Controller(Rig):
    def begin(self, *flags, **options):
        self.start("--no-latency", *flags, **options)
        self.launch()
        limits = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
        address = "127.0.0.1:" + self.found["grpc.port"]
        self.channel = self.enterContext(grpc.insecure_channel(address, limits))
        self.stub = EmulatorControllerStub(self.channel)
        token = self.found.get("grpc.token")
        self.auth = {"metadata": [("authorization", f"Bearer {token}")], "timeout": PATIENCE}

    def stream_input(self, events, **options):
        path = "/android.emulation.control.EmulatorController/streamInputEvent"
        return self.channel.stream_unary(path)(map(input_event, events), **options)

    def assert_fails(self, code, call, *arguments, **options):
        with self.assertRaises(grpc.RpcError) as caught:
            call(*arguments, **options)
        self.assertEqual(caught.exception.code(), code)

    def test_every_call_is_answered_with_the_token_and_only_then(self):
        self.begin()
        stub, pose = self.stub, pb.PhysicalModelValue(target="ROTATION")
        for call, request in [
            (stub.getBattery, Empty()),
            (stub.getGps, Empty()),
            (stub.getPhysicalModel, pose),
            (stub.getScreenshot, box(9, 9)),
            (stub.getStatus, Empty()),
            (stub.sendKey, pb.KeyboardEvent(text="a")),
            (stub.sendPhone, pb.PhoneCall(number="1")),
            (stub.sendSms, pb.SmsMessage(srcAddress="1")),
            (stub.sendTouch, tap(1, 1)[1]),
            (stub.setBattery, pb.BatteryState()),
            (stub.setGps, pb.GpsState()),
            (stub.setPhysicalModel, pose),
            (lambda *a, **k: next(stub.streamScreenshot(*a, **k)), box(9, 9)),
            (self.stream_input, [pb.KeyboardEvent(text="b")]),
        ]:
            for metadata in ([], [("authorization", "Bearer wrong")]):
                self.assert_fails(Code.UNAUTHENTICATED, call, request, metadata=metadata)
            call(request, **self.auth)
        self.assertTrue(stub.getStatus(Empty(), **self.auth).booted)
        self.assert_fails(Code.UNIMPLEMENTED, stub.getClipboard, Empty(), **self.auth)
        self.assertEqual(self.stop()[0]["texts"], 2)
        self.assert_all_were_called("grpc")

    def test_a_chosen_port_has_no_token_unless_asked(self):
        self.start()  # to learn ports that are free
        self.stop()
        self.begin(ports=("-port", self.found["port.serial"], "-grpc", self.found["grpc.port"]))
        self.assertNotIn("grpc.token", self.found)
        self.assertTrue(self.stub.getStatus(Empty()).booted)

    def test_touches_and_keys(self):
        self.begin()
        agent = self.agent()
        for event in tap(*centre(agent.read(), "Email")):
            self.stub.sendTouch(event, **self.auth)
        self.stub.sendKey(pb.KeyboardEvent(text="naïve"), **self.auth)
        self.stub.sendKey(pb.KeyboardEvent(key="Backspace"), **self.auth)  # only goes down
        self.assertIn("nave", texts(agent.read(barrier=(1, 9000))))
        self.stub.sendKey(pb.KeyboardEvent(key="Backspace", eventType="keypress"), **self.auth)
        self.assertIn("nav", texts(agent.read()))
        self.assertEqual(agent.releases, 1)

    def test_streamed_touches_are_in_panel_pixels_however_it_is_turned(self):
        for turn, to_panel in [
            (1, lambda x, y: (1079 - y, x)),
            (2, lambda x, y: (1079 - x, 2399 - y)),
            (3, lambda x, y: (y, 2399 - x)),
        ]:
            self.begin("--rotation", str(turn))
            agent = self.agent()
            x, y = centre(agent.read(), "Email")
            self.stream_input(tap(*to_panel(x - 300, y - 20)), **self.auth)
            tree = agent.read(barrier=(1, 9000))
            self.assertEqual(tree.find(".//*[@focused='true']").get("text"), "Email")
            self.assert_fails(Code.INVALID_ARGUMENT, self.stream_input, [Empty()], **self.auth)
            self.stop()

    def test_a_full_queue_drops_touches(self):
        self.begin("--touch-hold", "600000")
        agent = self.agent()
        self.stream_input(tap(*centre(agent.read(), "Welcome")) * 16, **self.auth)
        agent.read(barrier=(5, 9000))
        agent.read()
        self.assertEqual(agent.releases, 5)

    def test_an_old_emulator_has_no_input_stream(self):
        self.begin("--unary-input")
        self.assert_fails(Code.UNIMPLEMENTED, self.stream_input, [], **self.auth)

    def test_screenshots_fit_their_box(self):
        self.begin()
        for asked, size in [
            ((360, 800), (360, 800)),
            ((500, 500), (225, 500)),
            ((5000, 5000), (1080, 2400)),
            ((100, 0), (1080, 2400)),
        ]:
            image = self.stub.getScreenshot(box(*asked), **self.auth)
            self.assertEqual((image.format.width, image.format.height), size)
            self.assertEqual(
                (len(image.image), pixel(image, 1, 1)), (size[0] * size[1] * 3, TOOLBAR)
            )
        png = self.stub.getScreenshot(pb.ImageFormat(width=90, height=200), **self.auth).image
        self.assertEqual((png[1:4], struct.unpack_from(">II", png, 16)), (b"PNG", (90, 200)))
        rgba = pb.ImageFormat(format="RGBA8888", width=90, height=200)
        self.assertEqual(self.stub.getScreenshot(rgba, **self.auth).image[:4], TOOLBAR + b"\xff")
        self.assert_fails(
            Code.INVALID_ARGUMENT, self.stub.getScreenshot, box(9, 9, display=3), **self.auth
        )

    def test_there_is_no_screenshot_until_the_guest_has_drawn(self):
        self.begin("--no-frames")
        self.assert_fails(Code.FAILED_PRECONDITION, self.stub.getScreenshot, box(9, 9), **self.auth)

    def test_the_rewrite_scales_the_panel_to_the_width(self):
        for turn, size in [(0, (90, 200)), (1, (200, 90))]:
            self.begin("--scale-by-width", "--rotation", str(turn))
            image = self.stub.getScreenshot(box(90, 90), **self.auth)
            self.assertEqual((image.format.width, image.format.height), size)
            self.stop()

    def test_frames_turn_with_the_pose_when_the_display_does_not(self):
        self.begin("--rotation", "1", "--locked-orientation")
        image = self.stub.getScreenshot(box(800, 800), **self.auth)
        self.assertEqual((image.format.width, image.format.rotation.rotation), (800, 1))
        self.assertEqual(pixel(image, 1, 180), TOOLBAR)
        self.assertNotEqual(pixel(image, 798, 180), TOOLBAR)
        self.assertEqual(self.agent().read().get("rotation"), "0")

    def test_a_stream_sends_changes_only(self):
        self.begin()
        frames = self.stub.streamScreenshot(box(90, 200), **self.auth)
        first = next(frames)
        self.shell("sleep 0.1; input keyevent HOME")
        second = next(frames)
        self.assertGreater(second.seq, first.seq)
        self.assertNotEqual(second.image, first.image)
        self.shell("input keyevent SLEEP")
        self.assertEqual(next(frames).format.width, 0)
        self.assertEqual(self.stop()[0]["frames"], 2)

    def test_an_animation_changes_frames_but_not_the_tree(self):
        self.begin("--animate")
        agent = self.agent()
        agent.read()
        frames, seen = self.stub.streamScreenshot(box(180, 400), **self.auth), set()
        wait_for(lambda: seen.add(next(frames).image) or len(seen) == 5)
        self.assertIsNone(agent.read(force=False))

    def test_shared_memory_gets_the_pixels_or_else_the_stream_is_silent(self):
        self.begin()
        region = self.home / "region"
        request = box(90, 200, transport=pb.ImageTransport(channel="MMAP", handle=region.as_uri()))
        region.write_bytes(bytes(90 * 200 * 3))
        self.assertEqual(next(self.stub.streamScreenshot(request, **self.auth)).image, b"")
        self.assertEqual(
            region.read_bytes(), self.stub.getScreenshot(box(90, 200), **self.auth).image
        )

        small = self.home / "small"
        small.write_bytes(bytes(100))
        request.transport.handle = small.as_uri()
        frames = self.stub.streamScreenshot(request, **self.auth | {"timeout": 0.2})
        self.assert_fails(Code.DEADLINE_EXCEEDED, next, frames)

    def test_the_display_follows_the_physical_model(self):
        self.begin()
        rotation = pb.PhysicalModelValue.ROTATION
        for degrees, turns in [(90, 1), (180, 2), (-90, 3), (0, 0)]:
            angles = pb.ParameterValue(data=[0, 0, degrees])
            turn = pb.PhysicalModelValue(target=rotation, value=angles)
            self.stub.setPhysicalModel(turn, **self.auth)
            found = self.stub.getPhysicalModel(pb.PhysicalModelValue(target=rotation), **self.auth)
            self.assertEqual(found.value, angles)
            self.says("dumpsys window", f"mRotation={turns}")
        self.assertEqual(self.stop()[0]["events"], {"rotate": 4})

    def test_battery_and_gps_take_every_field(self):
        self.begin()
        before = self.stub.getBattery(Empty(), **self.auth)
        self.stub.setBattery(pb.BatteryState(chargeLevel=5, charger="USB"), **self.auth)
        self.assertEqual(self.stub.getBattery(Empty(), **self.auth).charger, pb.BatteryState.AC)
        self.says("dumpsys battery", "  present: false\n  level: 5\n")
        self.stub.setBattery(before, **self.auth)
        self.says("dumpsys battery", "  present: true\n  level: 100\n")
        fix = pb.GpsState(latitude=-33.9, longitude=151.2)
        self.stub.setGps(fix, **self.auth)
        fix.passiveUpdate = True  # whatever it is told
        self.assertEqual(self.stub.getGps(Empty(), **self.auth), fix)
        self.assertEqual(self.stop()[0]["settings"]["gps"]["latitude"], -33.9)

    def test_a_call_shows_until_it_ends_and_failures_come_in_the_response(self):
        def call(operation, number="5551234"):
            request = pb.PhoneCall(operation=operation, number=number)
            answer = self.stub.sendPhone(request, **self.auth).response
            return pb.PhoneResponse.Response.Name(answer)

        self.begin()
        agent = self.agent()
        self.assertEqual(call("InitCall", "555-1234"), "BadNumber")
        self.assertEqual(call("InitCall"), "OK")
        self.assertIn("Incoming call", texts(agent.read()))
        self.assertEqual([call("DisconnectCall") for _ in range(2)], ["OK", "InvalidAction"])
        self.assertNotIn("Incoming call", texts(agent.read()))
        self.shell("cmd connectivity airplane-mode enable")
        self.assertEqual(call("InitCall"), "RadioOff")
        for sender, answer in [("Bank", pb.PhoneResponse.OK), ("", pb.PhoneResponse.BadNumber)]:
            message = pb.SmsMessage(srcAddress=sender, text="é")
            self.assertEqual(self.stub.sendSms(message, **self.auth).response, answer)
        self.assertEqual(self.stop()[0]["events"], {"airplane-mode": 1, "call": 1, "sms": 1})
