package dev.troop.agent;

import android.hardware.input.InputManager;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;

/** Injects input through the input manager. UiAutomation would wait for animations to end. */
final class Injector {
  private final Object manager = HiddenCall.GET_INPUT_MANAGER.call(null);
  private long downTime;

  boolean press(int keyCode) {
    long now = SystemClock.uptimeMillis();
    // Waiting between down and up could turn the press into a long one.
    return send(key(now, KeyEvent.ACTION_DOWN, keyCode), false)
        && send(key(now, KeyEvent.ACTION_UP, keyCode), true);
  }

  boolean touch(int action, int[] points, boolean confirm) {
    long now = SystemClock.uptimeMillis();
    if (action == MotionEvent.ACTION_DOWN) {
      downTime = now;
    }
    int count = points.length / 2;
    MotionEvent.PointerProperties[] fingers = new MotionEvent.PointerProperties[count];
    MotionEvent.PointerCoords[] places = new MotionEvent.PointerCoords[count];
    for (int i = 0; i < count; i++) {
      fingers[i] = new MotionEvent.PointerProperties();
      fingers[i].id = i;
      fingers[i].toolType = MotionEvent.TOOL_TYPE_FINGER;
      places[i] = new MotionEvent.PointerCoords();
      places[i].x = points[2 * i];
      places[i].y = points[2 * i + 1];
      places[i].pressure = action == MotionEvent.ACTION_UP ? 0 : 1;
      places[i].size = 1;
    }
    MotionEvent event = MotionEvent.obtain(downTime, now, action, count, fingers, places,
        /* metaState= */ 0, /* buttonState= */ 0, /* xPrecision= */ 1, /* yPrecision= */ 1,
        /* deviceId= */ 0, /* edgeFlags= */ 0, InputDevice.SOURCE_TOUCHSCREEN, /* flags= */ 0);
    try {
      return send(event, confirm);
    } finally {
      event.recycle();
    }
  }

  /** The result is known once a window is chosen, without waiting for the app to handle it. */
  private boolean send(InputEvent event, boolean confirm) {
    return (Boolean) HiddenCall.INJECT_INPUT_EVENT.call(manager, event, confirm
        ? InputManager.INJECT_INPUT_EVENT_MODE_WAIT_FOR_RESULT
        : InputManager.INJECT_INPUT_EVENT_MODE_ASYNC);
  }

  private static KeyEvent key(long time, int action, int keyCode) {
    return new KeyEvent(time, time, action, keyCode, /* repeat= */ 0, /* metaState= */ 0,
        KeyCharacterMap.VIRTUAL_KEYBOARD, /* scancode= */ 0, /* flags= */ 0,
        InputDevice.SOURCE_KEYBOARD);
  }
}
