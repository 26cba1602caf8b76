package dev.troop.agent;

import static org.junit.Assert.assertEquals;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.Test;

public final class TouchscreenTest {
  /** What the emulator emits for a tap: slot, tracking id, pressure, x, y and a report, twice. */
  private static final int[][] TAP = {
    {3, 0x2f, 0}, {3, 0x39, 0}, {3, 0x3a, 1024}, {3, 0x35, -1}, {3, 0x36, 9}, {0, 0, 0},
    {3, 0x2f, 0}, {3, 0x3a, 0}, {3, 0x39, -1}, {0, 0, 0},
  };

  @Test
  public void countsReleasesWithEitherSizeOfEvent() throws InterruptedException {
    assertEquals(100, releasesIn(100, true));
    assertEquals(100, releasesIn(100, false));
  }

  @Test
  public void findsOnlyDevicesWithSlots() {
    String listing = """
        could not get driver version for /dev/input/mice, Not a typewriter
        add device 1: /dev/input/event0
          name:     "Power Button"
          events:
            KEY (0001): KEY_POWER
        add device 2: /dev/input/event3
            ABS (0003): ABS_MT_TRACKING_ID    : value 0, min 0, max 9, fuzz 0, flat 0
        add device 10: /dev/input/event12
          name:     "virtio_input_multi_touch_1"
            ABS (0003): ABS_MT_SLOT           : value 0, min 0, max 10, fuzz 0, flat 0
                        ABS_MT_TRACKING_ID    : value 0, min 0, max 11, fuzz 0, flat 0
        """;
    assertEquals(List.of("/dev/input/event12"),
        Touchscreen.pathsIn(new ByteArrayInputStream(listing.getBytes(StandardCharsets.UTF_8))));
  }

  private static int releasesIn(int taps, boolean is64Bit) throws InterruptedException {
    byte[] time = new byte[is64Bit ? 16 : 8];
    ByteBuffer events =
        ByteBuffer.allocate(taps * TAP.length * (time.length + 8)).order(ByteOrder.nativeOrder());
    while (events.hasRemaining()) {
      for (int[] event : TAP) {
        events.put(time).putShort((short) event[0]).putShort((short) event[1]).putInt(event[2]);
      }
    }
    Pulse pulse = new Pulse();
    new Touchscreen(new ByteArrayInputStream(events.array()), is64Bit, pulse).run();
    return pulse.awaitReleases(0, System.nanoTime());
  }
}
