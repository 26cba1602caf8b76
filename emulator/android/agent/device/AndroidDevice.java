package dev.troop.agent;

/** The device that the agent runs on. */
final class AndroidDevice implements Device {
  private final Accessibility accessibility;
  private final SystemState system = new SystemState();
  private final Injector injector = new Injector();

  AndroidDevice(Pulse pulse) {
    accessibility = new Accessibility(pulse);
    system.read(); // A call that this device refuses should fail before "ready".
  }

  @Override
  public String readScreen() {
    Screen screen = capture();
    return screen.awake && !screen.hasTree() ? null : screen.toXml();
  }

  @Override
  public boolean pressKey(int keyCode) {
    return injector.press(keyCode);
  }

  @Override
  public boolean touch(int action, int[] points, boolean confirm) {
    return injector.touch(action, points, confirm);
  }

  @Override
  public boolean setText(int x, int y, String text) {
    Widget field = capture().editableAt(x, y);
    return field != null && field.replaceText(text);
  }

  private Screen capture() {
    Screen screen = system.read();
    if (screen.awake) { // With the display off, asking for windows can block for five seconds.
      accessibility.readWindows(screen);
    }
    return screen;
  }
}
