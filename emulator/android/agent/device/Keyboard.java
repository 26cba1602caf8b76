package dev.troop.agent;

import android.hardware.input.InputManager;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.InputEvent;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;

/** Injects keys through the input manager. UiAutomation would wait for animations to end. */
final class Keyboard {
  private final HiddenCall inject;

  Keyboard() throws ReflectiveOperationException {
    inject = new HiddenCall(inputManager(), "injectInputEvent", InputEvent.class, int.class);
  }

  boolean press(int keyCode) {
    long now = SystemClock.uptimeMillis();
    // Waiting between down and up could turn the press into a long one.
    return send(now, KeyEvent.ACTION_DOWN, keyCode, InputManager.INJECT_INPUT_EVENT_MODE_ASYNC)
        && send(now, KeyEvent.ACTION_UP, keyCode,
            InputManager.INJECT_INPUT_EVENT_MODE_WAIT_FOR_RESULT);
  }

  private boolean send(long time, int action, int keyCode, int mode) {
    KeyEvent event = new KeyEvent(time, time, action, keyCode, /* repeat= */ 0, /* metaState= */ 0,
        KeyCharacterMap.VIRTUAL_KEYBOARD, /* scancode= */ 0, /* flags= */ 0,
        InputDevice.SOURCE_KEYBOARD);
    return (Boolean) inject.call(event, mode);
  }

  /** From API 34, InputManager wants a Context, and InputManagerGlobal does the work. */
  private static Object inputManager() throws ReflectiveOperationException {
    try {
      return Class.forName("android.hardware.input.InputManagerGlobal")
          .getMethod("getInstance").invoke(null);
    } catch (ClassNotFoundException e) {
      return InputManager.getInstance();
    }
  }
}
