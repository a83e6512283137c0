package dev.lictor.cloudarmor;

import dev.lictor.cloudarmor.google.CloudArmor;
import dev.lictor.cloudarmor.reconcile.PolicyReconciler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import java.io.IOException;
import java.time.Clock;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The Cloud Armor controller's entry point. It exits with status 2 on settings it cannot use. */
@QuarkusMain
public final class Main implements QuarkusApplication {
  private final KubernetesClient client;
  private final Vertx vertx;
  private volatile @Nullable Leadership leadership;

  Main(KubernetesClient client, Vertx vertx) {
    this.client = client;
    this.vertx = vertx;
  }

  @Override
  public int run(String... arguments) throws InterruptedException, ExecutionException {
    Settings settings;
    try {
      settings = Settings.of(System.getenv());
    } catch (IOException e) {
      System.err.println("cloud-armor: " + e.getMessage());
      return 2;
    }
    var cloud = new CloudArmor(settings.account(), settings.endpoint());
    var reconciler = new PolicyReconciler(client, cloud, settings.resync(), Clock.systemUTC());
    leadership = new Leadership(client, reconciler, cloud::isSettled, () -> Quarkus.asyncExit(1));
    serveHealth(settings);
    Quarkus.waitForExit();
    return 0;
  }

  // On SIGTERM, Quarkus closes the client without waiting for run to return.
  void stop(@Observes ShutdownEvent event) {
    if (leadership != null) {
      leadership.close();
    }
  }

  private void serveHealth(Settings settings) throws InterruptedException, ExecutionException {
    vertx
        .createHttpServer()
        .requestHandler(request -> request.response().end("ok"))
        .listen(settings.healthPort(), settings.address())
        .toCompletionStage()
        .toCompletableFuture()
        .get();
  }
}
