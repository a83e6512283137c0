package dev.lictor.cloudarmor;

import dev.lictor.cloudarmor.reconcile.PolicyReconciler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/**
 * Runs the reconciler while this replica holds the Lease. Two writers, as in a rolling update,
 * would mix their orders of steps.
 */
final class Leadership implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Leadership.class);
  private static final String LEASE = "lictor-cloud-armor";

  private final Operator operator;
  private final BooleanSupplier settled;
  private final Runnable giveUp;
  private final LeaderElector elector;
  private final CompletableFuture<?> election;
  private volatile boolean closed;

  Leadership(
      KubernetesClient client,
      PolicyReconciler reconciler,
      BooleanSupplier settled,
      Runnable giveUp) {
    this.settled = settled;
    this.giveUp = giveUp;
    operator =
        new Operator(
            settings ->
                settings
                    .withKubernetesClient(client)
                    .withCloseClientOnStop(false)
                    .withUseSSAToPatchPrimaryResource(false)
                    .checkingCRDAndValidateLocalModel(false)
                    .withConcurrentReconciliationThreads(4)
                    .withReconciliationTerminationTimeout(Duration.ofSeconds(1))
                    .withInformerStoppedHandler(
                        (_, error) -> {
                          if (error != null) {
                            fail("A watch has stopped: " + error);
                          }
                        }));
    // The SDK would give up after five tries.
    operator.register(
        reconciler,
        settings ->
            settings.withRetry(new GenericRetry().withoutMaxAttempts().setMaxInterval(30_000)));
    var identity = System.getenv("HOSTNAME") + "_" + UUID.randomUUID();
    var config =
        new LeaderElectionConfigBuilder()
            .withName(LEASE)
            .withLock(new LeaseLock(client.getNamespace(), LEASE, identity))
            .withLeaseDuration(Duration.ofSeconds(30))
            .withRenewDeadline(Duration.ofSeconds(20))
            .withRetryPeriod(Duration.ofSeconds(2))
            .withReleaseOnCancel(false)
            .withLeaderCallbacks(
                new LeaderCallbacks(
                    // Filling the caches must not hold up the Lease's renewal.
                    () -> Thread.startVirtualThread(this::lead),
                    () -> fail("Lost the Lease"),
                    _ -> {}))
            .build();
    elector = client.leaderElector().withConfig(config).build();
    election = elector.start();
  }

  // The SDK does not start without the Nodes, so no rule is ever made from an empty cache.
  private void lead() {
    try {
      operator.start();
      LOG.info("Holding the Lease, and reconciling");
    } catch (RuntimeException e) {
      fail("Cannot start: " + e + ", caused by " + e.getCause());
    }
  }

  private void fail(String why) {
    if (!closed) {
      LOG.error(why);
      giveUp.run();
    }
  }

  @Override
  public void close() {
    closed = true;
    operator.stop();
    election.cancel(true);
    // Otherwise the Lease runs out, which gives Google time to end an operation first.
    if (settled.getAsBoolean()) {
      release();
    }
  }

  // The first attempt may collide with the last renewal.
  private void release() {
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        elector.release();
        return;
      } catch (KubernetesClientException e) {
        LOG.warn("Cannot release the Lease: " + e.getMessage());
      }
    }
  }
}
