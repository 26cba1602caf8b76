package dev.troop.agent;

import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.WindowManager;
import java.util.Set;

/** Android's input dispatcher: gives each event to its window's real input stages. */
final class Dispatcher {
  private static final Set<Integer> SYSTEM_KEYS = Set.of(KeyEvent.KEYCODE_HOME,
      KeyEvent.KEYCODE_POWER, KeyEvent.KEYCODE_SLEEP, KeyEvent.KEYCODE_WAKEUP);

  private final Link link;
  private final Windows windows;
  private Window touched;

  Dispatcher(Link link, Windows windows) {
    this.link = link;
    this.windows = windows;
  }

  void dispatch(InputEvent event) {
    if (event instanceof KeyEvent key) {
      press(key);
    } else {
      touch((MotionEvent) event);
    }
  }

  private void press(KeyEvent key) {
    if (windows.covered() || SYSTEM_KEYS.contains(key.getKeyCode())) {
      if (key.getAction() == KeyEvent.ACTION_UP) {
        link.send("key", key.getKeyCode());
      }
    } else if (windows.focused() != null) {
      windows.focused().root().enqueueInputEvent(key);
    }
  }

  private void touch(MotionEvent event) {
    if (event.getAction() == MotionEvent.ACTION_DOWN) {
      touched = findTarget(event);
    }
    if (touched != null && touched.view() != null) {
      event.offsetLocation(-touched.frame().left, -touched.frame().top);
      touched.root().enqueueInputEvent(event);
    }
  }

  private Window findTarget(MotionEvent down) {
    int x = (int) down.getX();
    int y = (int) down.getY();
    if (windows.covered() || windows.bars().stream().anyMatch(bar -> bar.contains(x, y))) {
      return null;
    }
    for (Window window : windows.touchable()) {
      if (window.takesEveryTouch() || window.frame().contains(x, y)) {
        return window;
      }
      if (window.has(WindowManager.LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH)) {
        MotionEvent outside = down.copy();
        outside.setAction(MotionEvent.ACTION_OUTSIDE);
        window.root().enqueueInputEvent(outside);
      }
    }
    return null;
  }
}
