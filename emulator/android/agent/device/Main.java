package dev.troop.agent;

import android.content.Context;
import android.net.LocalServerSocket;
import android.net.LocalSocket;
import android.os.DeadObjectException;
import android.os.Handler;
import android.os.IBinder;
import android.os.Looper;
import android.os.Process;
import android.os.RemoteException;
import android.os.ServiceManager;
import dalvik.system.VMRuntime;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Starts the agent as docs/agent.md describes. The one argument is the socket's name. */
public final class Main {
  private static final long CONNECT_MILLIS = 30_000;
  private static final int ROOT_UID = 0;

  /** Kept, since a binder that is collected tells nobody of its death. */
  private static IBinder system;

  private Main() {}

  public static void main(final String[] arguments) {
    Thread.setDefaultUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
      @Override
      public void uncaughtException(Thread thread, Throwable error) {
        fail(error);
      }
    });
    // From API 34, accessibility needs a main looper to be running.
    Looper.prepareMainLooper();
    final Handler watchdog = new Handler(Looper.getMainLooper());
    watchdog.postDelayed(new Runnable() {
      @Override
      public void run() {
        fail(new IOException("nobody connected"));
      }
    }, CONNECT_MILLIS);
    new Thread("session") {
      @Override
      public void run() {
        try {
          serve(arguments[0], watchdog);
          System.exit(0);
        } catch (Throwable e) {
          fail(e); // Android would log what escapes as a crash.
        }
      }
    }.start();
    Looper.loop();
  }

  private static void serve(String name, Handler watchdog)
      throws IOException, InterruptedException, RemoteException {
    endWithTheSystem();
    Pulse pulse = new Pulse();
    Device device = new AndroidDevice(pulse);
    List<String> touchscreens = findTouchscreens();
    LocalServerSocket server = new LocalServerSocket(name);
    System.out.println("ready");
    System.out.flush();
    LocalSocket socket = acceptAdb(server);
    server.close();
    watchdog.removeCallbacksAndMessages(null);
    // Opened only now, so that the count starts from 0 at hello.
    boolean countsReleases = follow(touchscreens, pulse);
    new Session(device, pulse, countsReleases, socket.getOutputStream())
        .serve(socket.getInputStream());
  }

  /** The shell's processes outlive the system server, and would be left with dead services. */
  private static void endWithTheSystem() throws RemoteException {
    system = ServiceManager.getService(Context.WINDOW_SERVICE);
    if (system == null) {
      throw new DeadObjectException();
    }
    system.linkToDeath(new IBinder.DeathRecipient() {
      @Override
      public void binderDied() {
        fail(new DeadObjectException());
      }
    }, 0);
  }

  /** Any app can reach an abstract socket, and must not get to read other apps' screens. */
  private static LocalSocket acceptAdb(LocalServerSocket server) throws IOException {
    while (true) {
      LocalSocket socket = server.accept();
      int uid = socket.getPeerCredentials().getUid();
      if (uid == Process.SHELL_UID || uid == ROOT_UID) {
        return socket;
      }
      socket.close();
    }
  }

  /** It takes an ioctl to learn what a device is, so getevent does it for us. */
  private static List<String> findTouchscreens() throws IOException {
    return Touchscreen.pathsIn(
        new ProcessBuilder("getevent", "-lp").redirectErrorStream(true).start().getInputStream());
  }

  /** Returns whether every touchscreen opened, and there was one. */
  private static boolean follow(List<String> touchscreens, Pulse pulse) {
    try {
      for (String path : touchscreens) {
        InputStream events = new FileInputStream(path);
        new Touchscreen(events, VMRuntime.getRuntime().is64Bit(), pulse).start();
      }
      return !touchscreens.isEmpty();
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  private static void fail(Throwable error) {
    String reason = error.getCause() == null ? error.toString() : error + ": " + error.getCause();
    System.out.println("failed: " + reason.replace('\n', ' '));
    System.out.flush();
    System.exit(1);
  }
}
