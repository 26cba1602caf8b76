package dev.troop.agent;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.Test;

/**
 * Plays gestures on a device that keeps the rules of Android's InputVerifier. It refuses an event
 * that does not follow from the fingers that are down, and counts them before it seeks a window.
 */
public final class GestureTest implements Device {
  private int down;
  private int inconsistent;
  private boolean hasWindow = true;

  @Override
  public boolean touch(int action, int[] points, boolean confirm) {
    int fingers = points.length / 2;
    int kind = action & 0xff;
    boolean lands = kind == Gesture.DOWN || kind == Gesture.POINTER_DOWN;
    boolean lifts = kind == Gesture.UP || kind == Gesture.POINTER_UP;
    if (fingers != down + (lands ? 1 : 0) || (lands || lifts) && !isOfLastFinger(action, fingers)) {
      inconsistent++;
      return false;
    }
    down = kind == Gesture.CANCEL ? 0 : fingers - (lifts ? 1 : 0);
    return hasWindow || !confirm;
  }

  @Override
  public String readScreen() {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean pressKey(int keyCode) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean setText(int x, int y, String text) {
    throw new UnsupportedOperationException();
  }

  @Test
  public void touchThatNoWindowTakesDoesNotBlockTheNext() throws Exception {
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      hasWindow = random.nextBoolean();
      assertEquals(hasWindow, swipe(1 + random.nextInt(10)).play(this));
      assertEquals(0, down);
    }
    assertEquals(0, inconsistent);
  }

  @Test
  public void fingersThatAKilledProcessLeftCostOneGesture() throws Exception {
    for (int left = 1; left <= 10; left++) {
      down = left;
      assertFalse(swipe(2).play(this));
      assertTrue(swipe(2).play(this));
    }
  }

  /** Ids are indices, so only the last finger can come or go and leave the others theirs. */
  private static boolean isOfLastFinger(int action, int fingers) {
    boolean alone = action == Gesture.DOWN || action == Gesture.UP;
    return alone == (fingers == 1) && action >> 8 == fingers - 1;
  }

  private static Gesture swipe(int fingers) throws Exception {
    ByteBuffer steps = ByteBuffer.allocate(1024).putShort((short) 3);
    for (int isDown : new int[] {1, 1, 0}) {
      steps.putInt(0).put((byte) isDown).put((byte) fingers).put(new byte[8 * fingers]);
    }
    return new Gesture(steps.flip());
  }
}
