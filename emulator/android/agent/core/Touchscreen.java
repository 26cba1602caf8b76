package dev.troop.agent;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/**
 * A thread that follows one of the kernel's input devices and counts the fingers that lift.
 *
 * <pre>
 * struct input_event: long seconds, long microseconds, u16 type, u16 code, s32 value
 * </pre>
 *
 * The kernel sizes the two longs for the process that reads.
 */
final class Touchscreen extends Thread {
  private static final int EV_ABS = 3;
  private static final int ABS_MT_TRACKING_ID = 0x39;

  private final InputStream events;
  private final int timeBytes;
  private final Pulse pulse;

  Touchscreen(InputStream events, boolean is64Bit, Pulse pulse) {
    super("touchscreen");
    setDaemon(true);
    this.events = events;
    timeBytes = is64Bit ? 16 : 8;
    this.pulse = pulse;
  }

  /** The devices in the output of {@code getevent -lp} that speak multitouch protocol B. */
  static List<String> pathsIn(InputStream listing) {
    List<String> paths = new ArrayList<>();
    try (Scanner devices = new Scanner(listing, "UTF-8").useDelimiter("add device \\d+: ")) {
      while (devices.hasNext()) {
        String device = devices.next();
        if (device.contains("ABS_MT_SLOT") && device.contains("ABS_MT_TRACKING_ID")) {
          paths.add(device.substring(0, device.indexOf('\n')));
        }
      }
    }
    return paths;
  }

  @Override
  public void run() {
    int eventBytes = timeBytes + 8;
    ByteBuffer batch = ByteBuffer.allocate(64 * eventBytes).order(ByteOrder.nativeOrder());
    try (InputStream in = events) {
      // The kernel hands out whole events only.
      for (int size = in.read(batch.array()); size > 0; size = in.read(batch.array())) {
        pulse.stir();
        for (int at = timeBytes; at < size; at += eventBytes) {
          if (isRelease(batch.getShort(at), batch.getShort(at + 2), batch.getInt(at + 4))) {
            pulse.release();
          }
        }
      }
    } catch (IOException e) {
      pulse.stir(); // It was unplugged. Other touchscreens go on counting.
    }
  }

  private static boolean isRelease(int type, int code, int value) {
    return type == EV_ABS && code == ABS_MT_TRACKING_ID && value == -1;
  }
}
