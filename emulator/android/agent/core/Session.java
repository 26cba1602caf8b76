package dev.troop.agent;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Serves one connection. Input and reads have a thread each, so a slow read delays no key. */
final class Session {
  static final Logger LOG = Logger.getLogger("troop-agent");
  private static final long LAST_INPUT_MILLIS = 1000;

  private final Device device;
  private final Pulse pulse;
  private final boolean countsReleases;
  private final Replies replies;
  private final Worker inputs = new Worker("input");
  private final Worker reads = new Worker("read");
  private CountDownLatch lastInput = new CountDownLatch(0);
  private String lastTree;

  Session(Device device, Pulse pulse, boolean countsReleases, OutputStream out) {
    this.device = device;
    this.pulse = pulse;
    this.countsReleases = countsReleases;
    replies = new Replies(out);
  }

  /** Returns when troop hangs up. */
  void serve(InputStream in) throws IOException, InterruptedException {
    replies.hello(countsReleases);
    inputs.start();
    reads.start();
    try {
      DataInputStream requests = new DataInputStream(new BufferedInputStream(in));
      for (Request next = Request.next(requests); next != null; next = Request.next(requests)) {
        schedule(next);
      }
    } finally {
      inputs.interrupt();
      reads.interrupt();
      inputs.join(LAST_INPUT_MILLIS); // A gesture that is cut short has fingers to take back.
    }
  }

  private void schedule(final Request request) throws InterruptedException {
    final boolean isRead = request.type == Request.READ;
    if (!isRead) {
      lastInput = new CountDownLatch(1);
    }
    final CountDownLatch inputSoFar = lastInput;
    (isRead ? reads : inputs).add(new Worker.Job() {
      @Override
      public void run() throws InterruptedException {
        if (isRead) {
          inputSoFar.await();
          answerRead(request);
        } else {
          answerInput(request);
          inputSoFar.countDown();
        }
      }
    });
  }

  private void answerInput(Request request) throws InterruptedException {
    int releases = passBarrier(request);
    Replies.Outcome outcome = attempt(request);
    pulse.stir();
    replies.done(request.id, releases, outcome);
  }

  private void answerRead(Request request) throws InterruptedException {
    int releases = passBarrier(request);
    boolean settled = pulse.awaitQuiet(System.nanoTime() + request.settleNanos);
    String tree = readTree();
    if (tree == null) {
      replies.screen(request.id, releases, Replies.Status.UNAVAILABLE, settled, "");
    } else if (tree.equals(lastTree) && !request.wantsTree) {
      replies.screen(request.id, releases, Replies.Status.UNCHANGED, settled, "");
    } else {
      lastTree = tree;
      replies.screen(request.id, releases, Replies.Status.CHANGED, settled, tree);
    }
  }

  private int passBarrier(Request request) throws InterruptedException {
    if (countsReleases) {
      return pulse.awaitReleases(request.releases, request.barrierDeadline);
    }
    pulse.stir(); // A touch that we cannot see may have only just arrived.
    return 0;
  }

  private Replies.Outcome attempt(Request request) throws InterruptedException {
    try {
      return deliver(request) ? Replies.Outcome.DELIVERED : Replies.Outcome.LOST;
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "cannot deliver input", e);
      boolean forbidden = e instanceof SecurityException && request.type != Request.TEXT;
      return forbidden ? Replies.Outcome.FORBIDDEN : Replies.Outcome.LOST;
    }
  }

  private boolean deliver(Request request) throws InterruptedException {
    switch (request.type) {
      case Request.KEY:
        return device.pressKey(request.keyCode);
      case Request.TOUCH:
        return request.gesture.play(device);
      default:
        return device.setText(request.x, request.y, request.text);
    }
  }

  private String readTree() {
    try {
      return device.readScreen();
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "cannot read the screen", e);
      return null;
    }
  }
}
