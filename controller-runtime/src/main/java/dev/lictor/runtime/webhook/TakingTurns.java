package dev.lictor.runtime.webhook;

import dev.lictor.engine.port.Deadline;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A deadline that lets other threads run now and then. Nothing preempts a virtual thread, so a few
 * reviews that compute for seconds would hold up all others, and the watches. Whatever computes for
 * long asks for the deadline.
 */
final class TakingTurns implements Deadline {
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Deadline deadline;
  private final CostlyReviews costly;
  private final CostlyReviews.Flow flow;
  private volatile long turnStart = System.nanoTime();

  TakingTurns(Deadline deadline, CostlyReviews costly, CostlyReviews.Flow flow) {
    this.deadline = deadline;
    this.costly = costly;
    this.flow = flow;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // For a virtual thread, yielding is more than a hint.
  public Duration remaining() {
    if (System.nanoTime() - turnStart > TURN_NANOS) {
      costly.whilePaused(flow, Thread::yield);
      turnStart = System.nanoTime();
    }
    return deadline.remaining();
  }
}
