"""troop's .proto against Google's, field by field."""

import os
import subprocess
import unittest
from pathlib import Path

from android_env.proto import emulator_controller_pb2 as theirs
from google.protobuf import descriptor_pb2

# Newer than the copy in android-env, so these are from emulator 35.6.3's own .proto.
CONTROL = "android.emulation.control"
Field = descriptor_pb2.FieldDescriptorProto
MESSAGE = (Field.TYPE_MESSAGE, Field.LABEL_OPTIONAL)
NEWER = {
    f"{CONTROL}.InputEvent.key_event": (1, *MESSAGE, f".{CONTROL}.KeyboardEvent"),
    f"{CONTROL}.InputEvent.touch_event": (2, *MESSAGE, f".{CONTROL}.TouchEvent"),
    f"{CONTROL}.EmulatorController.streamInputEvent": (
        f".{CONTROL}.InputEvent",
        ".google.protobuf.Empty",
        True,
        False,
    ),
}
SYSTEM_EVENTS = {
    *(verb + part for verb in ("get", "set") for part in ("PhysicalModel", "Battery", "Gps")),
    "sendSms",
    "sendPhone",
}


def facts(scope, path=""):
    """Everything that matters on the wire or in generated code, by its full name."""
    for field in getattr(scope, "field", []):
        yield f"{path}.{field.name}", (field.number, field.type, field.label, field.type_name)
    for value in getattr(scope, "value", []):
        yield f"{path}.{value.name}", value.number
    for rpc in getattr(scope, "method", []):
        shape = (rpc.input_type, rpc.output_type, rpc.client_streaming, rpc.server_streaming)
        yield f"{path}.{rpc.name}", shape
    for kind in ("message_type", "nested_type", "enum_type", "service"):
        for inner in getattr(scope, kind, []):
            yield from facts(inner, f"{path}.{inner.name}")


class Proto(unittest.TestCase):
    def test_every_field_value_and_method_is_googles(self):
        source = Path(os.environ["TROOP_PROTO"])
        compiled = subprocess.check_output(
            ["protoc", f"-I{source.parent}", "-o/dev/stdout", source]
        )
        ours = descriptor_pb2.FileDescriptorSet.FromString(compiled).file[0]
        google = descriptor_pb2.FileDescriptorProto.FromString(theirs.DESCRIPTOR.serialized_pb)
        known = NEWER | dict(facts(google, google.package))
        checked = dict(facts(ours, ours.package))
        self.assertGreater(len(checked), 80)
        self.assertLessEqual(SYSTEM_EVENTS, {name.rsplit(".", 1)[-1] for name in checked})
        self.assertEqual(checked, {name: known.get(name) for name in checked})
