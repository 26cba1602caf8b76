package dev.troop.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.logging.Level;

/** Writes the agent's messages, laid out as in docs/agent.md. Any thread may call. */
final class Replies {
  /** In the order of their values on the wire. */
  enum Status { CHANGED, UNCHANGED, UNAVAILABLE }

  /** Likewise. */
  enum Outcome { LOST, DELIVERED, FORBIDDEN }

  private static final int VERSION = 1;
  private static final byte HELLO = 0;
  private static final byte SCREEN = 4;
  private static final byte DONE = 5;

  private final OutputStream out;

  Replies(OutputStream out) {
    this.out = out;
  }

  void hello(boolean countsReleases) {
    send(begin(HELLO, 5).putInt(VERSION).put(flag(countsReleases)));
  }

  void screen(int id, int releases, Status status, boolean settled, String xml) {
    byte[] tree = xml.getBytes(StandardCharsets.UTF_8);
    send(begin(SCREEN, 14 + tree.length).putInt(id).putInt(releases)
        .put((byte) status.ordinal()).put(flag(settled)).putInt(tree.length).put(tree));
  }

  void done(int id, int releases, Outcome outcome) {
    send(begin(DONE, 9).putInt(id).putInt(releases).put((byte) outcome.ordinal()));
  }

  private synchronized void send(ByteBuffer message) {
    try {
      out.write(message.array());
    } catch (IOException e) {
      // The thread that reads requests sees that too, and ends the session with no finger down.
      Session.LOG.log(Level.INFO, "troop has hung up", e);
    }
  }

  private static ByteBuffer begin(byte type, int fieldBytes) {
    return ByteBuffer.allocate(5 + fieldBytes).putInt(1 + fieldBytes).put(type);
  }

  private static byte flag(boolean value) {
    return (byte) (value ? 1 : 0);
  }
}
