package dev.lictor.background.work;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.lictor.runtime.errands.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** The jobs that need a look, each at most once. A job that will not settle is slowed down. */
final class JobQueue implements AutoCloseable {
  private static final int MAX_RUNS_A_MINUTE = 30;

  private record Waiting(Job job, Set<Cause> causes) {}

  private final Map<String, Waiting> waiting = new HashMap<>();
  private final BlockingQueue<String> order = new LinkedBlockingQueue<>();
  private final Cache<String, AtomicInteger> runs =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();
  private final List<Thread> workers = new ArrayList<>();

  void start(int count, BiConsumer<Job, Set<Cause>> work) {
    for (int i = 0; i < count; i++) {
      // Not virtual, or a slow policy would hold up the watches and the Lease.
      workers.add(Thread.ofPlatform().daemon().name("jobs").start(() -> serve(work)));
    }
  }

  void add(Job job, Cause cause) {
    add(job, Set.of(cause), Duration.ZERO);
  }

  synchronized void add(Job job, Set<Cause> causes, Duration delay) {
    String name = job.name();
    Waiting known = waiting.get(name);
    if (known != null) {
      known.causes.addAll(causes);
      return;
    }
    waiting.put(name, new Waiting(job, EnumSet.copyOf(causes)));
    // Another controller that undoes each repair would otherwise be fought at full speed.
    boolean restless =
        runs.get(name, _ -> new AtomicInteger()).incrementAndGet() > MAX_RUNS_A_MINUTE;
    long millis = Math.max(delay.toMillis(), restless ? 10_000 : 0);
    if (millis == 0) {
      order.add(name);
    } else {
      CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS)
          .execute(() -> order.add(name));
    }
  }

  synchronized int size() {
    return waiting.size();
  }

  private void serve(BiConsumer<Job, Set<Cause>> work) {
    try {
      while (true) {
        Waiting next = take(order.take());
        work.accept(next.job, next.causes);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized Waiting take(String name) {
    return Objects.requireNonNull(waiting.remove(name));
  }

  @Override
  public void close() {
    workers.forEach(Thread::interrupt);
  }
}
