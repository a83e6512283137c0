package dev.lictor.runtime.webhook;

import dev.lictor.runtime.webhook.RefusedReviewException.Cause;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps down the number of reviews that compute for long at one time. They share the processors
 * evenly, so if too many began, all would miss their deadlines together. A new review is expected
 * to be costly when one of its flow is, and only then does it wait. Safe to share between threads.
 */
final class CostlyReviews {
  // With this many times the processors, there are too many costly flows to tell them apart.
  private static final int CROWD = 4;
  private static final Duration LOOK_AGAIN = Duration.ofMillis(10);

  private final int processors;
  private final WaitingLine line;
  private final Semaphore front = new Semaphore(1, true);
  private final AtomicInteger held = new AtomicInteger();
  private final Map<Flow, Integer> pausedByFlow = new HashMap<>();
  private volatile int paused;

  /** Reviews that the same policies are likely to judge. */
  record Flow(String path, String namespace, String kind) {}

  CostlyReviews(int processors, WaitingLine line) {
    this.processors = processors;
    this.line = line;
  }

  /** Returns when a new review may begin, or throws {@link RefusedReviewException}. */
  void awaitTurn(Flow flow, Duration patience) {
    if (paused == 0 || !mustWait(flow)) {
      return;
    }
    if (!line.tryJoin()) {
      throw new RefusedReviewException(Cause.OVERLOADED, "too many costly reviews are waiting");
    }
    held.incrementAndGet();
    boolean begins = awaitRoom(System.nanoTime() + patience.toNanos());
    held.decrementAndGet();
    line.leave(begins);
    if (!begins) {
      throw new RefusedReviewException(Cause.OVERLOADED, "costly reviews hold the processors");
    }
  }

  private synchronized boolean mustWait(Flow flow) {
    return pausedByFlow.containsKey(flow)
        ? paused + held.get() >= processors
        : paused >= CROWD * processors;
  }

  private boolean awaitRoom(long end) {
    try {
      if (!front.tryAcquire(end - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return false;
      }
      try {
        while (paused >= processors) {
          if (System.nanoTime() - end > 0) {
            return false;
          }
          Thread.sleep(LOOK_AGAIN);
        }
        return true;
      } finally {
        front.release();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Counts a review as costly while it lets the others run. */
  void whilePaused(Flow flow, Runnable pause) {
    count(flow, 1);
    try {
      pause.run();
    } finally {
      count(flow, -1);
    }
  }

  private synchronized void count(Flow flow, int change) {
    pausedByFlow.merge(flow, change, (before, _) -> before + change == 0 ? null : before + change);
    paused += change;
  }
}
