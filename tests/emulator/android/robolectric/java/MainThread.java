package dev.troop.agent;

import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowPausedLooper;

/** Runs Android's main looper in real time, and the system's work between its messages. */
final class MainThread {
  private static final int TICK_MILLIS = 4;
  private static final int MESSAGES_A_TURN = 100;
  private static final int PATIENCE_SECONDS = 5;

  private final Thread thread = Thread.currentThread();
  private final Queue<Runnable> work = new ConcurrentLinkedQueue<>();
  private final Handler handler = new Handler(Looper.getMainLooper());
  private volatile long lastTurn = System.nanoTime();

  /** Any thread may call. Robolectric runs the looper from inside some calls, but never this. */
  void post(Runnable task) {
    work.add(task);
    handler.post(() -> { });
  }

  /** Waits for the work that was posted before, and gives the answer or else the fallback. */
  <T> T ask(Callable<T> question, T fallback) {
    FutureTask<T> task = new FutureTask<>(question);
    post(task);
    try {
      return task.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return fallback;
    } catch (TimeoutException e) {
      return fallback;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  boolean isStuck() {
    return System.nanoTime() - lastTurn > TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
  }

  /** The nearest thing to a kill for code that will not return. */
  @SuppressWarnings({"deprecation", "removal"})
  void unstick() {
    if (isStuck()) {
      lastTurn = System.nanoTime();
      thread.stop();
    }
  }

  /** Never returns. {@code tidy} follows each piece of work. */
  void loop(Runnable tidy, Runnable paint, Consumer<Throwable> crash) {
    ShadowPausedLooper looper = Shadow.extract(Looper.getMainLooper());
    keepTime();
    while (true) {
      try {
        if (work.isEmpty()) {
          looper.poll(TICK_MILLIS);
        }
        lastTurn = System.nanoTime();
        // A message may post itself again for ever.
        for (int run = 0; run < MESSAGES_A_TURN && !looper.isIdle(); run++) {
          looper.runOneTask();
        }
        tidy.run();
        paint.run();
        Runnable task = work.poll();
        if (task != null) {
          task.run();
        }
      } catch (Throwable error) {
        crash.accept(error);
      }
    }
  }

  /** Robolectric's clock moves only when told to. */
  private static void keepTime() {
    long offset = SystemClock.uptimeMillis() - System.nanoTime() / 1_000_000;
    Executors.newSingleThreadScheduledExecutor().scheduleWithFixedDelay(
        () -> SystemClock.setCurrentTimeMillis(offset + System.nanoTime() / 1_000_000),
        0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }
}
