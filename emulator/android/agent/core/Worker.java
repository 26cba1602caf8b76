package dev.troop.agent;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A thread that runs jobs in the order given. */
final class Worker extends Thread {
  interface Job {
    void run() throws InterruptedException;
  }

  private final BlockingQueue<Job> jobs = new ArrayBlockingQueue<>(1024);

  Worker(String name) {
    super(name);
    setDaemon(true);
  }

  /** Waits while the queue is full, which in turn holds the sender back. */
  void add(Job job) throws InterruptedException {
    jobs.put(job);
  }

  @Override
  public void run() {
    try {
      while (true) {
        jobs.take().run();
      }
    } catch (InterruptedException e) {
      jobs.clear();
    } catch (RuntimeException | Error e) {
      // Android would log what escapes as a crash, on API 26 and 27 as the system server's.
      getUncaughtExceptionHandler().uncaughtException(this, e);
    }
  }
}
