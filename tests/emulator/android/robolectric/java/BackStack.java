package dev.troop.agent;

import android.app.Activity;
import android.app.Application;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.Configuration;
import android.os.Bundle;
import android.view.View;
import android.view.WindowManagerGlobal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowActivity;
import org.robolectric.shadows.ShadowApplication;

/** The app's one task. It outlives a process, as the saved state of its activities. */
final class BackStack {
  private static final class Entry {
    Intent intent;
    Intent asked; // as the activity below gave it, if that waits for a result
    Bundle saved;
    ActivityController<Activity> controller; // null until it is made, and after its process
    boolean resumed;
    Runnable pendingResult = () -> { };
    Configuration configuration;
  }

  private final List<Entry> entries = new ArrayList<>();
  private final Application application = RuntimeEnvironment.getApplication();

  boolean isEmpty() {
    return entries.isEmpty();
  }

  ComponentName topActivity() {
    return isEmpty() ? null : top().intent.getComponent();
  }

  void push(Intent intent) {
    Entry entry = new Entry();
    entry.intent = intent;
    entries.add(entry);
  }

  void giveNewIntent(Intent intent) {
    if (top().controller != null) {
      top().controller.newIntent(intent);
    }
  }

  void clear() {
    while (!isEmpty()) {
      destroy(entries.remove(entries.size() - 1));
    }
  }

  /** Ends every activity, and keeps what they had saved. */
  void evict(Consumer<Runnable> quietly) {
    entries.forEach(entry -> quietly.accept(() -> destroy(entry)));
  }

  /** Carries out what the app has asked for, until only the top activity is resumed. */
  void settle(boolean inFront) {
    do {
      takeStarts();
      takeFinishes();
      for (Entry entry : entries) {
        if (entry.resumed && (entry != top() || !inFront)) {
          stop(entry);
        }
      }
    } while (inFront && !isEmpty() && resume(top()));
  }

  private Entry top() {
    return entries.get(entries.size() - 1);
  }

  /** No other app is here, so an intent for one comes to nothing. */
  private void takeStarts() {
    ShadowApplication starts = Shadow.extract(application);
    List<ShadowActivity.IntentForResult> asked = new ArrayList<>();
    while (starts.peekNextStartedActivityForResult() != null) {
      asked.add(0, starts.getNextStartedActivityForResult());
    }
    starts.clearNextStartedActivities();
    for (ShadowActivity.IntentForResult start : asked) {
      ActivityInfo info = start.intent.resolveActivityInfo(application.getPackageManager(), 0);
      if (info != null && info.packageName.equals(application.getPackageName())) {
        push(new Intent(start.intent).setClassName(info.packageName, info.name));
        top().asked = start.requestCode >= 0 ? start.intent : null;
      }
    }
  }

  private void takeFinishes() {
    for (int i = entries.size() - 1; i >= 0; i--) {
      Entry entry = entries.get(i);
      if (entry.controller == null || !entry.controller.get().isFinishing()) {
        continue;
      }
      ShadowActivity finished = Shadow.extract(entry.controller.get());
      if (entry.asked != null && i > 0) {
        Entry caller = entries.get(i - 1);
        caller.pendingResult = () -> Shadow.<ShadowActivity>extract(caller.controller.get())
            .receiveResult(entry.asked, finished.getResultCode(), finished.getResultIntent());
      }
      destroy(entries.remove(i));
    }
  }

  /** Returns whether there was anything to do. */
  private boolean resume(Entry entry) {
    Configuration current = application.getResources().getConfiguration();
    if (entry.resumed && entry.configuration.orientation == current.orientation) {
      return false;
    }
    if (entry.controller == null) {
      create(entry);
    } else if (entry.resumed) {
      entry.controller.configurationChange().visible();
      entry.configuration = new Configuration(current);
      return true;
    } else {
      entry.controller.restart();
    }
    if (!entry.controller.get().isFinishing()) {
      Runnable result = entry.pendingResult;
      entry.pendingResult = () -> { };
      result.run();
      entry.resumed = true;
      entry.controller.resume().visible().topActivityResumed(true);
    }
    return true;
  }

  private void create(Entry entry) {
    ActivityInfo info = entry.intent.resolveActivityInfo(application.getPackageManager(), 0);
    entry.configuration = new Configuration(application.getResources().getConfiguration());
    try {
      Activity activity =
          AppProcess.instantiate(info.targetActivity == null ? info.name : info.targetActivity);
      entry.controller = ActivityController.of(activity, entry.intent);
      entry.controller.create(entry.saved);
      if (activity.isFinishing()) {
        return;
      }
      entry.controller.start();
      if (entry.saved != null) {
        entry.controller.restoreInstanceState(entry.saved);
      }
      entry.controller.postCreate(entry.saved);
    } catch (RuntimeException e) {
      throw new RuntimeException(
          "Unable to start activity " + entry.intent.getComponent() + ": " + e, e);
    }
  }

  private static void stop(Entry entry) {
    entry.resumed = false;
    entry.saved = new Bundle();
    entry.controller.topActivityResumed(false).pause().stop().saveInstanceState(entry.saved);
    entry.controller.get().getWindow().getDecorView().setVisibility(View.INVISIBLE);
  }

  private static void destroy(Entry entry) {
    ActivityController<Activity> controller = entry.controller;
    entry.controller = null;
    entry.resumed = false;
    if (controller != null) {
      controller.close();
      WindowManagerGlobal.getInstance().closeAll(controller.get().getActivityToken(), null, null);
    }
  }
}
