package dev.troop.agent;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.accessibilityservice.IAccessibilityServiceClient;
import android.accessibilityservice.IAccessibilityServiceConnection;
import android.content.Context;
import android.graphics.Rect;
import android.graphics.Region;
import android.os.Binder;
import android.os.Bundle;
import android.os.RemoteException;
import android.view.Display;
import android.view.ViewRootImpl;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import android.view.accessibility.IAccessibilityInteractionConnectionCallback;
import android.view.accessibility.IAccessibilityManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowAccessibilityManager;

/**
 * Android's accessibility manager, for one UiAutomation. The framework's own code runs on both
 * sides of it: the client with its cache, and each window's controller with its prefetching.
 */
final class AccessibilityService {
  /** Passes the app's events on. */
  @Implements(AccessibilityManager.class)
  public static final class Events extends ShadowAccessibilityManager {
    @Implementation
    @Override
    protected void sendAccessibilityEvent(AccessibilityEvent event) {
      try {
        if (client != null) {
          client.onAccessibilityEvent(event, true);
        }
      } catch (RemoteException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static volatile IAccessibilityServiceClient client;

  private final MainThread main;
  private final Windows windows;
  private volatile AccessibilityServiceInfo info;
  private volatile Map<Integer, ViewRootImpl> listed = Map.of();
  private volatile int connections;

  AccessibilityService(MainThread main, Windows windows) {
    this.main = main;
    this.windows = windows;
  }

  void publish() {
    Shadow.<Events>extract(RuntimeEnvironment.getApplication()
        .getSystemService(AccessibilityManager.class)).setEnabled(true);
    Binders.publish(Context.ACCESSIBILITY_SERVICE, IAccessibilityManager.class,
        Map.of("registerUiTestAutomationService", this::register));
  }

  private Object register(Object[] arguments) throws RemoteException {
    client = (IAccessibilityServiceClient) arguments[1];
    info = (AccessibilityServiceInfo) arguments[2];
    client.init(Binders.of(IAccessibilityServiceConnection.class, Map.of(
        "getServiceInfo", none -> info,
        "setServiceInfo", given -> info = (AccessibilityServiceInfo) given[0],
        "getWindows", none -> main.ask(this::listWindows, null),
        "findAccessibilityNodeInfoByAccessibilityId", this::find,
        "performAccessibilityAction", this::perform)), ++connections, new Binder());
    return null;
  }

  /** The top one first, as far down as the first that takes every touch. */
  private AccessibilityWindowInfo.WindowListSparseArray listWindows() {
    List<AccessibilityWindowInfo> infos = new ArrayList<>();
    Map<Integer, ViewRootImpl> roots = new HashMap<>();
    for (Rect bar : windows.bars()) {
      infos.add(describe(infos.size() + 1, AccessibilityWindowInfo.TYPE_SYSTEM, bar));
    }
    for (Window window : windows.touchable()) {
      infos.add(describe(window.id(), AccessibilityWindowInfo.TYPE_APPLICATION, window.frame()));
      roots.put(window.id(), window.root());
    }
    listed = roots;
    AccessibilityWindowInfo.WindowListSparseArray displays =
        new AccessibilityWindowInfo.WindowListSparseArray();
    if (wants(AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS)) {
      displays.put(Display.DEFAULT_DISPLAY, infos);
    }
    return displays;
  }

  private AccessibilityWindowInfo describe(int id, int type, Rect bounds) {
    AccessibilityWindowInfo window = new AccessibilityWindowInfo();
    window.setConnectionId(connections);
    window.setId(id);
    window.setType(type);
    window.setRegionInScreen(new Region(bounds));
    return window;
  }

  private Object find(Object[] arguments) {
    ViewRootImpl root = listed.get((int) arguments[0]);
    if (root == null || root.getView() == null) {
      return null;
    }
    root.getAccessibilityInteractionController()
        .findAccessibilityNodeInfoByAccessibilityIdClientThread((long) arguments[1], null,
            (int) arguments[2], (IAccessibilityInteractionConnectionCallback) arguments[3],
            fetchFlags() | (int) arguments[4], 0, 0, null, null, (Bundle) arguments[6]);
    return new String[] {RuntimeEnvironment.getApplication().getPackageName()};
  }

  private Object perform(Object[] arguments) {
    ViewRootImpl root = listed.get((int) arguments[0]);
    if (root == null || root.getView() == null) {
      return false;
    }
    root.getAccessibilityInteractionController().performAccessibilityActionClientThread(
        (long) arguments[1], (int) arguments[2], (Bundle) arguments[3], (int) arguments[4],
        (IAccessibilityInteractionConnectionCallback) arguments[5], fetchFlags(), 0, 0);
    return true;
  }

  private int fetchFlags() {
    int flags = 0;
    if (wants(AccessibilityServiceInfo.FLAG_REPORT_VIEW_IDS)) {
      flags |= AccessibilityNodeInfo.FLAG_SERVICE_REQUESTS_REPORT_VIEW_IDS;
    }
    if (wants(AccessibilityServiceInfo.FLAG_INCLUDE_NOT_IMPORTANT_VIEWS)) {
      flags |= AccessibilityNodeInfo.FLAG_SERVICE_REQUESTS_INCLUDE_NOT_IMPORTANT_VIEWS;
    }
    return flags;
  }

  private boolean wants(int flag) {
    return (info.flags & flag) != 0;
  }
}
