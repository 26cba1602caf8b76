package dev.troop.agent;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Point;
import android.graphics.Rect;
import android.view.ViewRootImpl;
import android.view.WindowManager;
import android.view.WindowManagerGlobal;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowDisplay;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** The window manager: the display, which of the app's windows show, and which has the focus. */
final class Windows {
  private static final Point PANEL = new Point(1080, 2400);
  private static final int BAR_HEIGHT = 63;
  private static final int SHRINK = 3;

  private int rotation;
  private boolean covered = true;
  private Window focused;
  private List<Window> painted = List.of();

  Windows() {
    Object bars = ReflectionHelpers.callStaticMethod(systemUi(), "systemUiForDefaultDisplay");
    for (var method : systemUi().getMethods()) {
      if (method.getName().equals("setBehavior")) {
        ReflectionHelpers.callInstanceMethod(bars, "setBehavior",
            ClassParameter.from(method.getParameterTypes()[0],
                ReflectionHelpers.getStaticField(systemUi(), "STANDARD_STATUS_BAR")),
            ClassParameter.from(method.getParameterTypes()[1],
                ReflectionHelpers.getStaticField(systemUi(), "GESTURAL_NAVIGATION")));
      }
    }
    fitPanel();
  }

  /** Returns whether the configuration has changed. */
  boolean turnTo(int quarterTurns) {
    boolean changes = quarterTurns % 2 != rotation % 2;
    rotation = quarterTurns;
    if (changes) {
      RuntimeEnvironment.setQualifiers(rotation % 2 == 0 ? "+port" : "+land");
    }
    fitPanel();
    return changes;
  }

  void setCovered(boolean bySystem) {
    covered = bySystem;
  }

  boolean covered() {
    return covered;
  }

  Window focused() {
    return focused;
  }

  /** Those of the status bar and the navigation bar, which the phone draws. */
  List<Rect> bars() {
    Point size = size();
    return List.of(new Rect(0, 0, size.x, BAR_HEIGHT),
        new Rect(0, size.y - BAR_HEIGHT, size.x, size.y));
  }

  /** From the top one down to the first that takes every touch. */
  List<Window> touchable() {
    List<Window> windows = new ArrayList<>();
    for (Window window : Lists.reverse(visible())) {
      if (!window.has(WindowManager.LayoutParams.FLAG_NOT_TOUCHABLE)) {
        windows.add(window);
        if (window.takesEveryTouch()) {
          break;
        }
      }
    }
    return windows;
  }

  void updateFocus() {
    Window wanted =
        covered ? null : touchable().stream().filter(Window::takesKeys).findFirst().orElse(null);
    if (focused != null && !focused.equals(wanted)) {
      focused.root().windowFocusChanged(false);
    }
    if (wanted != null && !wanted.equals(focused)) {
      wanted.root().windowFocusChanged(true);
    }
    focused = wanted;
  }

  /** Null if it would be the same as the last. */
  Bitmap paint() {
    List<Window> windows = visible();
    if (windows.isEmpty()
        || windows.equals(painted) && windows.stream().noneMatch(each -> each.view().isDirty())) {
      return null;
    }
    painted = windows;
    Bitmap picture =
        Bitmap.createBitmap(size().x / SHRINK, size().y / SHRINK, Bitmap.Config.ARGB_8888);
    Canvas canvas = new Canvas(picture);
    canvas.drawColor(Color.BLACK);
    canvas.scale(1f / SHRINK, 1f / SHRINK);
    windows.forEach(window -> window.draw(canvas));
    return picture;
  }

  /** From the bottom one to the top one. */
  static List<Window> all() {
    List<ViewRootImpl> roots =
        ReflectionHelpers.getField(WindowManagerGlobal.getInstance(), "mRoots");
    return roots.stream().filter(root -> root.getView() != null).map(Window::new).toList();
  }

  private static List<Window> visible() {
    return all().stream().filter(each -> each.view().isShown() && each.view().isLaidOut()).toList();
  }

  private Point size() {
    return rotation % 2 == 0 ? PANEL : new Point(PANEL.y, PANEL.x);
  }

  /** No whole number of dp gives its pixels. */
  private void fitPanel() {
    ShadowDisplay display = Shadow.extract(ShadowDisplay.getDefaultDisplay());
    display.setRotation(rotation);
    display.setRealWidth(size().x);
    display.setRealHeight(size().y);
    display.setWidth(size().x);
    display.setHeight(size().y);
  }

  private static Class<?> systemUi() {
    return ReflectionHelpers.loadClass(Windows.class.getClassLoader(),
        "org.robolectric.shadows.SystemUi");
  }
}
