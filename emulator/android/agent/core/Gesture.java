package dev.troop.agent;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One whole gesture, as the motion events that a touchscreen would make of it. */
final class Gesture {
  // MotionEvent's actions. The two for a further finger carry its index in their second byte.
  static final int DOWN = 0;
  static final int UP = 1;
  static final int MOVE = 2;
  static final int CANCEL = 3;
  static final int POINTER_DOWN = 5;
  static final int POINTER_UP = 6;

  private static final int MAX_FINGERS = 10;

  private static final class Motion {
    final int millis;
    final int action;
    final int[] points;

    Motion(int millis, int action, int[] points) {
      this.millis = millis;
      this.action = action;
      this.points = points;
    }
  }

  private final List<Motion> motions = new ArrayList<>();

  /** Reads the steps of a touch request. */
  Gesture(ByteBuffer fields) throws ProtocolException {
    int held = 0;
    for (int steps = fields.getShort() & 0xffff; steps > 0; steps--) {
      int millis = fields.getInt();
      boolean down = fields.get() != 0;
      int fingers = fields.get();
      if (fingers < 1 || fingers > MAX_FINGERS || (held == 0 ? !down : fingers != held)) {
        throw new ProtocolException("a step does not follow from the one before");
      }
      int[] points = new int[2 * fingers];
      for (int i = 0; i < points.length; i++) {
        points[i] = fields.getInt();
      }
      addStep(millis, held > 0, down, points);
      held = down ? fingers : 0;
    }
    if (held > 0 || motions.isEmpty()) {
      throw new ProtocolException("a gesture does not end with its fingers lifted");
    }
  }

  /** Returns whether Android took all of it. However it ends, no finger stays down. */
  boolean play(Device device) throws InterruptedException {
    Motion held = null;
    try {
      int millis = 0;
      for (Motion motion : motions) {
        // A pause is never cut short to catch up: that could spoil a long press or a double tap.
        Thread.sleep(Math.max(0, motion.millis - millis));
        millis = motion.millis;
        // Only the dispatcher knows whether a window took the touch, and whether that is allowed.
        boolean confirm = motion.action == DOWN || motion == motions.get(motions.size() - 1);
        // Android counts a finger as down even if no window took it.
        held = motion.action == UP ? null : motion;
        if (!device.touch(motion.action, motion.points, confirm)) {
          return false;
        }
      }
      return true;
    } finally {
      if (held != null) {
        cancel(device, held);
      }
    }
  }

  /**
   * Lifting would click whatever is under the finger. From Android 15 QPR2, a cancel is refused
   * unless it lists exactly the injected fingers that are down, and until then so is every new
   * touch. Some may be left from a process that was killed, so each count gets a try.
   */
  private static void cancel(Device device, Motion last) {
    int expected = last.points.length / 2 - ((last.action & 0xff) == POINTER_UP ? 1 : 0);
    for (int i = 0; i < MAX_FINGERS; i++) {
      int fingers = (expected - 1 + i) % MAX_FINGERS + 1;
      if (device.touch(CANCEL, Arrays.copyOf(last.points, 2 * fingers), false)) {
        return;
      }
    }
  }

  /** Fingers land and lift one at a time, and each event lists all that are on the glass. */
  private void addStep(int millis, boolean wasDown, boolean down, int[] points) {
    if (wasDown && down) {
      motions.add(new Motion(millis, MOVE, points));
      return;
    }
    int fingers = points.length / 2;
    for (int i = 0; i < fingers; i++) {
      int finger = down ? i : fingers - 1 - i;
      int alone = down ? DOWN : UP;
      int further = (down ? POINTER_DOWN : POINTER_UP) | finger << 8;
      motions.add(
          new Motion(millis, finger == 0 ? alone : further, Arrays.copyOf(points, 2 * finger + 2)));
    }
  }
}
