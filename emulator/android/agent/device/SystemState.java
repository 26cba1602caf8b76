package dev.troop.agent;

import android.app.ActivityManager;
import android.app.ActivityManagerNative;
import android.app.IActivityManager;
import android.content.ComponentName;
import android.content.Context;
import android.hardware.display.DisplayManagerGlobal;
import android.os.IPowerManager;
import android.os.RemoteException;
import android.os.ServiceManager;
import android.view.Display;
import android.view.DisplayInfo;
import android.view.IWindowManager;
import java.util.List;

/** Asks the system's services directly, since a process with no app has no Context. */
final class SystemState {
  private final IPowerManager power =
      IPowerManager.Stub.asInterface(ServiceManager.getService(Context.POWER_SERVICE));
  private final IWindowManager windows =
      IWindowManager.Stub.asInterface(ServiceManager.getService(Context.WINDOW_SERVICE));
  private final IActivityManager activities = ActivityManagerNative.getDefault();

  /** A screen with all but its windows. */
  Screen read() {
    Screen screen = new Screen();
    DisplayInfo display =
        DisplayManagerGlobal.getInstance().getDisplayInfo(Display.DEFAULT_DISPLAY);
    screen.rotation = display.rotation;
    screen.width = display.logicalWidth;
    screen.height = display.logicalHeight;
    screen.density = display.logicalDensityDpi;
    screen.activity = activityInFront();
    try {
      screen.awake = power.isInteractive();
      screen.locked = windows.isKeyguardLocked();
    } catch (RemoteException e) {
      throw new IllegalStateException("the system server is gone", e);
    }
    return screen;
  }

  private String activityInFront() {
    List<?> tasks = (List<?>) HiddenCall.GET_TASKS.call(activities, 1, 0);
    ComponentName top =
        tasks.isEmpty() ? null : ((ActivityManager.RunningTaskInfo) tasks.get(0)).topActivity;
    return top == null ? null : top.flattenToString();
  }
}
