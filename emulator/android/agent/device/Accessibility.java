package dev.troop.agent;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.UiAutomation;
import android.app.UiAutomationConnection;
import android.graphics.Rect;
import android.os.HandlerThread;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The device's one UiAutomation connection, held until the process ends. Any thread may call. */
final class Accessibility {
  private static final long WALK_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final int CLEARING_PASSES = 5;

  private final UiAutomation automation;

  /** The main looper must exist, and the caller must be another thread. */
  Accessibility(final Pulse pulse) {
    HandlerThread callbacks = new HandlerThread("accessibility");
    callbacks.start();
    automation = new UiAutomation(callbacks.getLooper(), new UiAutomationConnection());
    automation.connect();
    automation.setOnAccessibilityEventListener(new UiAutomation.OnAccessibilityEventListener() {
      @Override
      public void onAccessibilityEvent(AccessibilityEvent event) {
        pulse.stir();
      }
    });
    AccessibilityServiceInfo service = automation.getServiceInfo();
    service.flags |= AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS;
    automation.setServiceInfo(service);
  }

  void readWindows(Screen screen) {
    forgetNodes();
    Walk walk = new Walk(System.nanoTime() + WALK_NANOS);
    List<AccessibilityWindowInfo> topFirst = automation.getWindows();
    for (AccessibilityWindowInfo window : topFirst) {
      Rect rect = new Rect();
      window.getBoundsInScreen(rect);
      Bounds touchable = NodeWidget.toBounds(rect);
      Widget root = expand(window.getRoot(), walk);
      if (root == null) {
        screen.addBelowWithoutTree(typeOf(window), touchable);
      } else {
        screen.windows.add(0, new Screen.Window(typeOf(window), touchable, root));
      }
    }
    // The list of windows takes a moment to fill after connecting.
    Widget active = topFirst.isEmpty() ? expand(automation.getRootInActiveWindow(), walk) : null;
    if (active != null) {
      screen.windows.add(new Screen.Window(Screen.WindowType.APPLICATION, active.bounds, active));
    }
    screen.partial |= topFirst.isEmpty() || walk.isPartial();
  }

  /** Only events refresh the framework's cache of nodes, and they come up to 100 ms late. */
  private void forgetNodes() {
    // Up to API 28, a pass removes from the cache as it counts through it, and so skips half.
    for (int pass = 0; pass < CLEARING_PASSES; pass++) {
      HiddenCall.CLEAR_CACHE.call(
          AccessibilityInteractionClient.getInstance(), automation.getConnectionId());
    }
  }

  private static Widget expand(AccessibilityNodeInfo node, Walk walk) {
    if (node == null) {
      return null;
    }
    Widget root = new NodeWidget(node);
    walk.expand(root);
    return root;
  }

  private static Screen.WindowType typeOf(AccessibilityWindowInfo window) {
    switch (window.getType()) {
      case AccessibilityWindowInfo.TYPE_APPLICATION:
        return Screen.WindowType.APPLICATION;
      case AccessibilityWindowInfo.TYPE_INPUT_METHOD:
        return Screen.WindowType.INPUT_METHOD;
      default:
        return Screen.WindowType.SYSTEM;
    }
  }
}
