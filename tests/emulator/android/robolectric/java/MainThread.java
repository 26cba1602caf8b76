package dev.troop.agent;

import android.os.Handler;
import android.os.Looper;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowPausedLooper;
import org.robolectric.shadows.ShadowSystemClock;

/** Runs Android's main looper in real time, and the system's work between its messages. */
final class MainThread {
  private static final int TICK_MILLIS = 8;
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
    while (true) {
      try {
        if (work.isEmpty()) {
          looper.poll(TICK_MILLIS);
        }
        long now = System.nanoTime();
        ShadowSystemClock.advanceBy(Duration.ofNanos(now - lastTurn));
        lastTurn = now;
        looper.idle();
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
}
