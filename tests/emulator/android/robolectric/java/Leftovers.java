package dev.troop.agent;

import android.animation.AnimationHandler;
import android.animation.Animator;
import android.app.Application;
import android.os.Looper;
import android.os.Message;
import android.os.MessageQueue;
import android.view.WindowManagerGlobal;
import java.io.File;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowApplication;
import org.robolectric.util.ReflectionHelpers;

/** What a process would take with it, and a JVM keeps. The app's static fields stay. */
final class Leftovers {
  private Leftovers() {}

  static void remove(Consumer<Runnable> quietly) {
    for (Window window : Windows.all()) {
      quietly.accept(() -> WindowManagerGlobal.getInstance().removeView(window.view(), true));
    }
    List<Object> animations =
        ReflectionHelpers.getField(AnimationHandler.getInstance(), "mAnimationCallbacks");
    for (Object animation : animations.toArray()) {
      if (animation instanceof Animator animator) {
        quietly.accept(animator::cancel);
      }
    }
    stopThreads();
    dropMessages();
    Shadow.<ShadowApplication>extract(RuntimeEnvironment.getApplication())
        .clearNextStartedActivities();
  }

  static void clearData() {
    Application application = RuntimeEnvironment.getApplication();
    for (String name : application.databaseList()) {
      application.deleteDatabase(name);
    }
    for (String name : application.fileList()) {
      application.deleteFile(name);
    }
    String[] preferences = new File(application.getDataDir(), "shared_prefs").list();
    for (String name : preferences == null ? new String[0] : preferences) {
      application.getSharedPreferences(name.replace(".xml", ""), 0).edit().clear().commit();
    }
  }

  @SuppressWarnings({"deprecation", "removal"})
  private static void stopThreads() {
    Thread.getAllStackTraces().forEach((thread, frames) -> {
      if (thread != Thread.currentThread()
          && Stream.of(frames).anyMatch(frame -> isTheApps(frame.getClassName()))) {
        thread.stop();
      }
    });
  }

  private static void dropMessages() {
    MessageQueue queue = Looper.getMainLooper().getQueue();
    synchronized (queue) {
      Message next = ReflectionHelpers.getField(queue, "mMessages");
      for (; next != null; next = ReflectionHelpers.getField(next, "next")) {
        Object work = next.getCallback() == null ? next.getTarget() : next.getCallback();
        if (work != null && isTheApps(work.getClass().getName())) {
          next.setCallback(() -> { });
        }
      }
    }
  }

  private static boolean isTheApps(String className) {
    return className.startsWith(RuntimeEnvironment.getApplication().getPackageName());
  }
}
