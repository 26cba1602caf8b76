package dev.troop.agent;

import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A thread that runs jobs in the order given. */
final class Worker extends Thread {
  interface Job {
    void run() throws IOException, InterruptedException;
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
    } catch (IOException e) {
      throw new IllegalStateException("cannot answer", e);
    } catch (InterruptedException e) {
      jobs.clear();
    }
  }
}
