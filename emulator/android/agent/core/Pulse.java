package dev.troop.agent;

import java.util.concurrent.TimeUnit;

/**
 * How many fingers have lifted, and when anything last happened. Deadlines are in the time of
 * {@link System#nanoTime}. Any thread may call.
 */
final class Pulse {
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(16);

  private int releases;
  private volatile long lastStir = System.nanoTime();

  /** Notes some input or an accessibility event. */
  void stir() {
    lastStir = System.nanoTime();
  }

  synchronized void release() {
    stir();
    releases++;
    notifyAll();
  }

  /** Returns the count once it has reached {@code wanted}, or at the deadline. */
  synchronized int awaitReleases(int wanted, long deadline) throws InterruptedException {
    // The difference stays right when the counts wrap around.
    while (releases - wanted < 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return releases;
  }

  /** Returns true once things are quiet, or false at the deadline. */
  boolean awaitQuiet(long deadline) throws InterruptedException {
    while (true) {
      long now = System.nanoTime();
      long untilQuiet = lastStir + QUIET_NANOS - now;
      if (untilQuiet <= 0 || deadline - now <= 0) {
        return untilQuiet <= 0;
      }
      TimeUnit.NANOSECONDS.sleep(Math.min(untilQuiet, deadline - now));
    }
  }
}
