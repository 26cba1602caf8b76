package dev.troop.agent;

/** What a session needs from Android. One thread reads the screen while another sends input. */
interface Device {
  /** The screen as XML, or null if no window gave a tree. */
  String readScreen();

  boolean pressKey(int keyCode);

  boolean setText(int x, int y, String text);
}
