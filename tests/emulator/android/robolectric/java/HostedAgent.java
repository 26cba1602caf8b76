package dev.troop.agent;

import android.graphics.Point;
import android.view.MotionEvent;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** troop's own agent, all but its Main, with the link for its socket and its touchscreen. */
final class HostedAgent implements Device {
  private final Link link;
  private final Map<Integer, Point> fingers = new LinkedHashMap<>();
  private final Injector kernel = new Injector();
  private Pulse pulse = new Pulse();
  private Pipe requests;
  private volatile Device device;
  private volatile String cover = "";

  HostedAgent(Link link) {
    this.link = link;
  }

  /** Ends the last session, and begins another. */
  void connect(int number, boolean countsReleases) throws IOException {
    if (requests != null) {
      requests.sink().close();
    }
    final Pipe pipe = Pipe.open();
    final Pulse own = new Pulse();
    requests = pipe;
    pulse = own;
    OutputStream replies = new OutputStream() {
      @Override
      public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int start, int count) {
        link.send("agent", number, Arrays.copyOfRange(bytes, start, start + count));
      }
    };
    new Thread(() -> {
      try {
        device = new AndroidDevice(own);
        new Session(this, own, countsReleases, replies)
            .serve(Channels.newInputStream(pipe.source()));
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException("the agent failed", e);
      }
    }, "session").start();
  }

  void receive(byte[] bytes) throws IOException {
    requests.sink().write(ByteBuffer.wrap(bytes));
  }

  /** The tree of what the phone shows in the app's place, or nothing. */
  void setCover(String xml) {
    cover = xml;
  }

  /** What Android's input reader makes of a finger on the touchscreen. */
  void sense(int finger, Point place, boolean down) {
    boolean lands = fingers.put(finger, place) == null;
    int index = List.copyOf(fingers.keySet()).indexOf(finger);
    int action = MotionEvent.ACTION_MOVE;
    if (fingers.size() == 1 && (lands || !down)) {
      action = down ? MotionEvent.ACTION_DOWN : MotionEvent.ACTION_UP;
    } else if (lands || !down) {
      action = (down ? MotionEvent.ACTION_POINTER_DOWN : MotionEvent.ACTION_POINTER_UP)
          | index << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
    }
    int[] points = fingers.values().stream().flatMap(each -> Stream.of(each.x, each.y))
        .mapToInt(Integer::intValue).toArray();
    kernel.touch(action, points, false);
    if (!down) {
      fingers.remove(finger);
      pulse.release();
    }
  }

  @Override
  public String readScreen() {
    String tree = cover.isEmpty() ? device.readScreen() : null;
    return cover.isEmpty() ? tree : cover;
  }

  @Override
  public boolean pressKey(int keyCode) {
    return device.pressKey(keyCode);
  }

  @Override
  public boolean touch(int action, int[] points, boolean confirm) {
    return device.touch(action, points, confirm);
  }

  @Override
  public boolean setText(int x, int y, String text) {
    return device.setText(x, y, text);
  }
}
