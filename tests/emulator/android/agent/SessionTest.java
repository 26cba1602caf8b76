package dev.troop.agent;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

/** Talks to a session in the bytes of docs/agent.md, written in hex. */
public final class SessionTest implements Device {
  private static final String NO_BARRIER = " 00000000 0000 ";
  private static final String SETTLE = " ffff ";

  @Rule public final Timeout timeout = Timeout.seconds(30);

  private final Pulse pulse = new Pulse();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final Semaphore mayRead = new Semaphore(100);
  private final Semaphore touched = new Semaphore(0);
  private volatile String tree = "A";
  private volatile int refusedAction = -1;
  private volatile boolean forbidsTouches;
  private Pipe requests;
  private DataInputStream replies;
  private FutureTask<Void> session;

  @Override
  public String readScreen() {
    mayRead.acquireUninterruptibly();
    calls.add("read");
    return tree;
  }

  @Override
  public boolean pressKey(int keyCode) {
    if (keyCode == 0) {
      throw new IllegalStateException("refused, as the test intends");
    }
    return calls.add("key " + keyCode);
  }

  @Override
  public boolean touch(int action, int[] points, boolean confirm) {
    if (forbidsTouches) {
      throw new SecurityException("forbidden, as the test intends");
    }
    calls.add(Integer.toHexString(action) + Arrays.toString(points) + (confirm ? "?" : ""));
    touched.release();
    return action != refusedAction;
  }

  @Override
  public boolean setText(int x, int y, String text) {
    return calls.add(x + "," + y + " " + text);
  }

  @Test
  public void sendsATreeOnlyWhenItChangedOrIsWanted() throws IOException {
    connect(true);
    send("01 00000001" + NO_BARRIER + SETTLE + "00");
    expect("04 00000001 00000000 00 01 00000001 41");
    tree = null;
    send("01 00000002" + NO_BARRIER + SETTLE + "00");
    expect("04 00000002 00000000 02 01 00000000");
    tree = "A";
    send("01 00000003" + NO_BARRIER + SETTLE + "00");
    expect("04 00000003 00000000 01 01 00000000");
    send("01 00000004" + NO_BARRIER + SETTLE + "01");
    expect("04 00000004 00000000 00 01 00000001 41");
  }

  @Test
  public void holdsInputAndLaterReadsUntilTheFingerLifts() throws Exception {
    connect(true);
    send("02 00000001 00000001 ffff 00000004");
    send("03 00000002" + NO_BARRIER + "00000005 00000006 00000004 f09f9880");
    send("01 00000003" + NO_BARRIER + SETTLE + "00");
    Thread.sleep(50);
    assertEquals(List.of(), calls);
    pulse.release();
    expect("05 00000001 00000001 01");
    expect("05 00000002 00000001 01");
    expect("04 00000003 00000001 00 01 00000001 41");
    assertEquals(List.of("key 4", "5,6 😀", "read"), calls);
  }

  @Test
  public void goesAheadWithTheCountItHasWhenPatienceRunsOut() throws IOException {
    connect(true);
    pulse.release();
    send("02 00000001 00000002 0005 00000004");
    expect("05 00000001 00000001 01");
  }

  @Test
  public void ignoresBarriersIfItCannotCount() throws IOException {
    connect(false);
    send("02 00000001 00000009 ffff 00000004");
    expect("05 00000001 00000000 01");
  }

  @Test
  public void stuckReadHoldsUpNoKey() throws IOException {
    mayRead.drainPermits();
    connect(true);
    send("01 00000001" + NO_BARRIER + SETTLE + "00");
    send("02 00000002" + NO_BARRIER + "00000004");
    expect("05 00000002 00000000 01");
    mayRead.release();
    expect("04 00000001 00000000 00 01 00000001 41");
  }

  @Test
  public void outlivesADeviceThatThrowsAndEndsWithTheConnection() throws Exception {
    connect(true);
    send("02 00000001" + NO_BARRIER + "00000000");
    expect("05 00000001 00000000 00");
    requests.sink().close();
    session.get();
  }

  @Test
  public void landsAndLiftsThePinchingFingersOneAtATimeBeforeItReads() throws IOException {
    connect(false);
    send(touch(step(0, true, 1, 2, 3, 4), step(5, true, 5, 6, 7, 8), step(5, false, 5, 6, 7, 8)));
    send("01 00000002" + NO_BARRIER + SETTLE + "00");
    expect("05 00000001 00000000 01");
    expect("04 00000002 00000000 00 01 00000001 41");
    assertEquals(List.of("0[1, 2]?", "105[1, 2, 3, 4]", "2[5, 6, 7, 8]", "106[5, 6, 7, 8]",
        "1[5, 6]?", "read"), calls);
  }

  @Test
  public void pausesBetweenTheHalvesOfADoubleTap() throws IOException {
    connect(false);
    long before = System.nanoTime();
    send(touch(
        step(0, true, 1, 2), step(0, false, 1, 2), step(60, true, 1, 2), step(60, false, 1, 2)));
    expect("05 00000001 00000000 01");
    assertTrue(System.nanoTime() - before >= TimeUnit.MILLISECONDS.toNanos(60));
    assertEquals(List.of("0[1, 2]?", "1[1, 2]", "0[1, 2]?", "1[1, 2]?"), calls);
  }

  @Test
  public void cancelsTheFingersThatAreDownWhenTroopHangsUp() throws Exception {
    connect(false);
    send(touch(step(0, true, 1, 2, 3, 4), step(600_000, false, 1, 2, 3, 4)));
    touched.acquire(2);
    requests.sink().close();
    session.get();
    touched.acquire();
    assertEquals(List.of("0[1, 2]?", "105[1, 2, 3, 4]", "3[1, 2, 3, 4]"), calls);
  }

  @Test
  public void tellsATouchThatIsLostFromOneThatIsForbidden() throws IOException {
    connect(false);
    String pinch = touch(step(0, true, 1, 2, 3, 4), step(0, false, 1, 2, 3, 4));
    refusedAction = Gesture.UP;
    send(pinch);
    expect("05 00000001 00000000 00");
    refusedAction = Gesture.MOVE;
    send(touch(step(0, true, 1, 2), step(0, true, 3, 4), step(0, false, 3, 4)));
    expect("05 00000001 00000000 00");
    assertEquals("3[3, 4]", calls.get(calls.size() - 1));
    forbidsTouches = true;
    send(pinch);
    expect("05 00000001 00000000 02");
  }

  @Test
  public void goesOnToTakeFingersBackIfItCannotAnswer() throws Exception {
    connect(false);
    mayRead.drainPermits();
    send("01 00000002" + NO_BARRIER + SETTLE + "00");
    send("01 00000003" + NO_BARRIER + SETTLE + "00");
    send(touch(step(0, true, 1, 2), step(600_000, false, 1, 2)));
    touched.acquire();
    replies.close();
    mayRead.release(2);
    // The second read begins only once the first one's answer has failed.
    while (calls.size() < 3) {
      Thread.sleep(1);
    }
    requests.sink().close();
    session.get();
    touched.acquire();
    assertEquals(List.of("0[1, 2]?", "read", "read", "3[1, 2]"), calls);
  }

  @Test
  public void handsAWorkersErrorOverWithoutLettingItEscape() throws InterruptedException {
    Worker worker = new Worker("doomed");
    worker.setUncaughtExceptionHandler((thread, error) -> calls.add(error.getMessage()));
    worker.add(() -> {
      throw new NoSuchMethodError("gone");
    });
    worker.run();
    assertEquals(List.of("gone"), calls);
  }

  @Test
  public void refusesGesturesThatNoHandCouldMake() {
    for (String request : List.of(touch(), touch(step(0, true, 1, 2)), touch(step(0, false, 1, 2)),
        touch(step(0, true), step(0, false)),
        touch(step(0, true, 1, 2, 3, 4), step(0, false, 1, 2)))) {
      byte[] bytes = hex(String.format("%08x", hex(request).length) + request);
      assertThrows(ProtocolException.class,
          () -> Request.next(new DataInputStream(new ByteArrayInputStream(bytes))));
    }
  }

  @Test
  public void refusesMalformedRequests() {
    for (String bytes : List.of("7fffffff", "ffffffff", "00000000", "00000002 0100",
        "0000000b 09 00000001" + NO_BARRIER,
        "00000017 03 00000001" + NO_BARRIER + "00000000 00000000 7fffffff")) {
      Session refusing = new Session(this, pulse, true, new ByteArrayOutputStream());
      assertThrows(
          ProtocolException.class, () -> refusing.serve(new ByteArrayInputStream(hex(bytes))));
    }
  }

  @Test
  public void settlesOnlyAfterSixteenQuietMilliseconds() throws InterruptedException {
    long quietNanos = TimeUnit.MILLISECONDS.toNanos(16);
    long before = System.nanoTime();
    pulse.stir();
    boolean settledAtOnce = pulse.awaitQuiet(before);
    assertTrue(!settledAtOnce || System.nanoTime() - before >= quietNanos);
    assertTrue(pulse.awaitQuiet(before + TimeUnit.MINUTES.toNanos(1)));
    assertTrue(System.nanoTime() - before >= quietNanos);
  }

  private void connect(boolean counts) throws IOException {
    requests = Pipe.open();
    Pipe answers = Pipe.open();
    replies = new DataInputStream(Channels.newInputStream(answers.source()));
    session = new FutureTask<>(() -> {
      new Session(this, pulse, counts, Channels.newOutputStream(answers.sink()))
          .serve(Channels.newInputStream(requests.source()));
      return null;
    });
    new Thread(session).start();
    expect(counts ? "00 00000001 01" : "00 00000001 00");
  }

  private void send(String message) throws IOException {
    byte[] bytes = hex(message);
    requests.sink().write(
        ByteBuffer.allocate(4 + bytes.length).putInt(bytes.length).put(bytes).flip());
  }

  private void expect(String message) throws IOException {
    byte[] bytes = replies.readNBytes(replies.readInt());
    assertEquals(message.replace(" ", ""), HexFormat.of().formatHex(bytes));
  }

  private static String touch(String... steps) {
    return String.format("06 00000001%s%04x", NO_BARRIER, steps.length) + String.join("", steps);
  }

  private static String step(int millis, boolean down, int... points) {
    StringBuilder text =
        new StringBuilder(String.format("%08x %02x %02x", millis, down ? 1 : 0, points.length / 2));
    for (int number : points) {
      text.append(String.format("%08x", number));
    }
    return text.toString();
  }

  private static byte[] hex(String text) {
    return HexFormat.of().parseHex(text.replace(" ", ""));
  }
}
