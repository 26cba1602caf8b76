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
  private static final Logger LOG = Logger.getLogger("troop-agent");

  private final Device device;
  private final Pulse pulse;
  private final boolean countsReleases;
  private final Replies replies;
  private final Worker inputs = new Worker("input");
  private final Worker reads = new Worker("read");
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
      CountDownLatch lastInput = new CountDownLatch(0);
      for (Request next = Request.next(requests); next != null; next = Request.next(requests)) {
        if (next.type == Request.READ) {
          reads.add(new Read(next, lastInput));
        } else {
          lastInput = new CountDownLatch(1);
          inputs.add(new Input(next, lastInput));
        }
      }
    } finally {
      inputs.interrupt();
      reads.interrupt();
    }
  }

  private int passBarrier(Request request) throws InterruptedException {
    if (countsReleases) {
      return pulse.awaitReleases(request.releases, request.barrierDeadline);
    }
    pulse.stir(); // A touch that we cannot see may have only just arrived.
    return 0;
  }

  private final class Input implements Worker.Job {
    private final Request request;
    private final CountDownLatch finished;

    Input(Request request, CountDownLatch finished) {
      this.request = request;
      this.finished = finished;
    }

    @Override
    public void run() throws IOException, InterruptedException {
      int releases = passBarrier(request);
      boolean delivered = deliver();
      pulse.stir();
      replies.done(request.id, releases, delivered);
      finished.countDown();
    }

    private boolean deliver() {
      try {
        return request.type == Request.KEY
            ? device.pressKey(request.keyCode)
            : device.setText(request.x, request.y, request.text);
      } catch (RuntimeException e) {
        LOG.log(Level.WARNING, "cannot deliver input", e);
        return false;
      }
    }
  }

  private final class Read implements Worker.Job {
    private final Request request;
    private final CountDownLatch earlierInput;

    Read(Request request, CountDownLatch earlierInput) {
      this.request = request;
      this.earlierInput = earlierInput;
    }

    @Override
    public void run() throws IOException, InterruptedException {
      earlierInput.await();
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

    private String readTree() {
      try {
        return device.readScreen();
      } catch (RuntimeException e) {
        LOG.log(Level.WARNING, "cannot read the screen", e);
        return null;
      }
    }
  }
}
