package dev.troop.agent;

import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Rect;
import android.os.SystemClock;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManager;
import org.robolectric.util.ReflectionHelpers;

/** One of the app's windows, as the window manager sees it. */
record Window(ViewRootImpl root) {
  private static int lastId = 100;

  View view() {
    return root.getView();
  }

  Rect frame() {
    return new Rect(ReflectionHelpers.<Rect>getField(root, "mWinFrame"));
  }

  boolean has(int flags) {
    return (root.mWindowAttributes.flags & flags) != 0;
  }

  boolean takesKeys() {
    return !has(WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE);
  }

  boolean takesEveryTouch() {
    return takesKeys() && !has(WindowManager.LayoutParams.FLAG_NOT_TOUCH_MODAL);
  }

  /** For accessibility. Its nodes carry it too. */
  int id() {
    if (ReflectionHelpers.<Integer>getField(attachInfo(), "mAccessibilityWindowId") <= 0) {
      ReflectionHelpers.setField(attachInfo(), "mAccessibilityWindowId", ++lastId);
    }
    return ReflectionHelpers.getField(attachInfo(), "mAccessibilityWindowId");
  }

  void draw(Canvas canvas) {
    if (has(WindowManager.LayoutParams.FLAG_DIM_BEHIND)) {
      canvas.drawColor(Color.argb(root.mWindowAttributes.dimAmount, 0f, 0f, 0f));
    }
    ReflectionHelpers.setField(attachInfo(), "mDrawingTime", SystemClock.uptimeMillis());
    int saved = canvas.save();
    canvas.clipRect(frame());
    canvas.translate(frame().left, frame().top);
    view().draw(canvas);
    canvas.restoreToCount(saved);
  }

  private Object attachInfo() {
    return ReflectionHelpers.getField(root, "mAttachInfo");
  }
}
