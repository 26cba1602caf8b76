package dev.troop.agent;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * The connection to troop-robolectric, whose simulated phone is the rest of Android. A message is a
 * 32-bit length, then fields with a NUL between them. Only the last may hold any bytes.
 *
 * <pre>
 * From the phone                          To the phone
 * spawn PROCESS CLEARED                   resumed PROCESS CLASS
 * start ALONE CLASS AM_WORDS...           emptied PROCESS
 * deliver VERB CLASS AM_WORDS...          stalled PROCESS
 * restore                                 crashed PROCESS THREAD CLASS MESSAGE FRAME TRACE
 * kill                                    frame PROCESS WIDTH HEIGHT PIXELS
 * display ROTATION IN_FRONT COVER_XML     key CODE
 * finger ID X Y DOWN
 * connect AGENT COUNTS_RELEASES
 * agent BYTES                             agent AGENT BYTES
 * </pre>
 */
final class Link {
  record Received(String verb, byte[] rest) {
    List<String> words() {
      return List.of(new String(rest, StandardCharsets.UTF_8).split("\0", -1));
    }

    int number(int index) {
      return Integer.parseInt(words().get(index));
    }

    boolean flag(int index) {
      return number(index) != 0;
    }
  }

  private final DataInputStream in;
  private final DataOutputStream out;

  Link(int port) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  Received receive() throws IOException {
    byte[] message = in.readNBytes(in.readInt());
    String verb = new String(message, StandardCharsets.ISO_8859_1).split("\0", 2)[0];
    int rest = Math.min(verb.length() + 1, message.length);
    return new Received(verb, Arrays.copyOfRange(message, rest, message.length));
  }

  /** Any thread may call. */
  synchronized void send(String verb, Object... fields) {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    message.writeBytes(bytesOf(verb));
    for (Object field : fields) {
      message.write(0);
      message.writeBytes(bytesOf(field));
    }
    try {
      out.writeInt(message.size());
      message.writeTo(out);
      out.flush();
    } catch (IOException e) {
      Runtime.getRuntime().halt(0);
    }
  }

  private static byte[] bytesOf(Object field) {
    return field instanceof byte[] bytes
        ? bytes
        : field.toString().replace('\0', ' ').getBytes(StandardCharsets.UTF_8);
  }
}
