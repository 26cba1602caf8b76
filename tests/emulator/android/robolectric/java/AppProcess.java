package dev.troop.agent;

import android.app.Application;
import android.content.BroadcastReceiver;
import android.content.ComponentName;
import android.content.Intent;
import android.graphics.Bitmap;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.robolectric.RuntimeEnvironment;

/** The life of the app's processes, which follow each other in one JVM. */
final class AppProcess {
  private static final long FRAME_NANOS = TimeUnit.MILLISECONDS.toNanos(33);

  private final Application application = RuntimeEnvironment.getApplication();
  private final BackStack stack = new BackStack();
  private final Services services = new Services();
  private final Link link;
  private final Windows windows;
  private volatile int number;
  private boolean alive;
  private boolean hasTask;
  private boolean inFront;
  private boolean stalled;
  private ComponentName reported;
  private long nextFrame = System.nanoTime();

  AppProcess(Link link, Windows windows) {
    this.link = link;
    this.windows = windows;
  }

  @SuppressWarnings("unchecked")
  static <T> T instantiate(String name) {
    try {
      return (T) Class.forName(name).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new RuntimeException("Unable to instantiate " + name + ": " + e, e);
    }
  }

  ComponentName topActivity() {
    return stack.topActivity();
  }

  void obey(Link.Received message) {
    List<String> words = message.words();
    if (message.verb().equals("spawn")) {
      spawn(message.number(0), message.flag(1));
    } else if (!alive) {
      return;
    } else if (message.verb().equals("restore")) {
      hasTask = true;
    } else if (message.verb().equals("start")) {
      if (message.flag(0)) {
        stack.clear();
      }
      hasTask = true;
      stack.push(AmCommand.intentOf(words.subList(1, words.size())));
    } else {
      deliver(words.get(0), AmCommand.intentOf(words.subList(1, words.size())));
    }
  }

  void setDisplay(int rotation, boolean front, boolean covered) {
    windows.turnTo(rotation);
    windows.setCovered(covered);
    inFront = front;
  }

  void tidy() {
    if (!alive) {
      return;
    }
    services.settle();
    if (hasTask) {
      stack.settle(inFront);
      hasTask = !stack.isEmpty();
      if (!hasTask) {
        link.send("emptied", number);
      } else if (!stack.topActivity().equals(reported)) {
        link.send("resumed", number, stack.topActivity().getClassName());
      }
      reported = stack.topActivity();
    }
    windows.updateFocus();
  }

  void paint() {
    Bitmap picture = alive && System.nanoTime() - nextFrame >= 0 ? windows.paint() : null;
    if (picture == null) {
      return;
    }
    int width = picture.getWidth();
    int height = picture.getHeight();
    int[] colours = new int[width * height];
    picture.getPixels(colours, 0, width, 0, 0, width, height);
    ByteBuffer pixels = ByteBuffer.allocate(4 * colours.length).order(ByteOrder.nativeOrder());
    pixels.asIntBuffer().put(colours);
    link.send("frame", number, width, height, pixels.array());
    picture.recycle();
    nextFrame = System.nanoTime() + FRAME_NANOS;
  }

  /** For the link's thread. Input has come, and the main thread may be too stuck to take it. */
  void noteStall(boolean stuck) {
    if (stuck && !stalled) {
      link.send("stalled", number);
    }
    stalled = stuck;
  }

  void crash(String thread, Throwable error) {
    if (!alive || error instanceof ThreadDeath) {
      error.printStackTrace();
      return;
    }
    Throwable root = Throwables.getRootCause(error);
    link.send("crashed", number, thread, root.getClass().getName(),
        String.valueOf(root.getMessage()),
        Iterables.getFirst(List.of(root.getStackTrace()), "?(?)"), traceOf(error));
    kill();
  }

  /** A real kill runs none of the app's code, but only that code can end what it has started. */
  void kill() {
    alive = false;
    hasTask = false;
    reported = null;
    stack.evict(AppProcess::quietly);
    services.evict(AppProcess::quietly);
    Leftovers.remove(AppProcess::quietly);
  }

  private void spawn(int itsNumber, boolean cleared) {
    number = itsNumber;
    alive = true;
    if (cleared) {
      Leftovers.clearData();
    }
    application.onCreate();
  }

  private void deliver(String verb, Intent intent) {
    switch (verb) {
      case "start" -> stack.giveNewIntent(intent);
      case "broadcast" -> AppProcess.<BroadcastReceiver>instantiate(
          intent.getComponent().getClassName()).onReceive(application, intent);
      case "startservice", "start-foreground-service" -> services.start(intent);
      default -> throw new UnsupportedOperationException("this rig cannot " + verb);
    }
  }

  /** Robolectric renames each method of the framework, and calls it from one with the old name. */
  private static String traceOf(Throwable error) {
    return Throwables.getStackTraceAsString(error)
        .replaceAll("\tat (\\S+)\\.\\$\\$robo\\S*\\$(\\w+\\(.*\\))\n\tat \\1\\.\\S+\n",
            "\tat $1.$2\n")
        .replaceAll("(\tat dev.troop.agent.MainThread.loop.*\n)(\tat .*\n)+", "$1")
        // Only where it threw is the rig worth a frame: troop would take its others for the app's.
        .replaceAll("(?m)(?<=\\)\n)(^\tat (org.robolectric|dev.troop).*\n)+", "")
        .replace("\tat java.base/", "\tat ");
  }

  private static void quietly(Runnable ending) {
    try {
      ending.run();
    } catch (Throwable ofTheDead) {
      System.err.println("While the app was killed: " + ofTheDead);
    }
  }
}
