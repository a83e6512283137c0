package dev.lictor.store.move;

import dev.lictor.runtime.cluster.ApiServer;
import dev.lictor.store.database.Database;
import dev.lictor.store.database.Revisions;
import dev.lictor.store.database.Stage;
import dev.lictor.store.database.Stages;
import dev.lictor.store.model.ReportApi;
import dev.lictor.store.model.ReportKind;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves an API's reports into the database or out of it. Each step is recorded as a {@link Stage}
 * and may be repeated, so another replica can finish a move or turn it round. Nothing is deleted on
 * one side before the other has it all.
 */
public final class Mover {
  private static final Logger LOG = LoggerFactory.getLogger(Mover.class);
  // For every API server to follow a change of an APIService or a CRD, and to finish its writes.
  private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(2);

  private final ApiServer server;
  private final Registration registration;
  private final Revisions revisions;
  private final Stages stages;
  private final Mirror mirror;
  private final SideDoor door;

  public Mover(
      ApiServer server, Registration registration, Database database, Revisions revisions) {
    this.server = server;
    this.registration = registration;
    this.revisions = revisions;
    this.stages = new Stages(database);
    this.mirror = new Mirror(database, revisions);
    this.door = new SideDoor(server);
  }

  boolean isSettled(ReportApi api, boolean inDatabase) {
    if (inDatabase) {
      return isOwn(api) && stageOf(api) == Stage.SERVING;
    }
    // A store that has never reached its database must not keep its release from being removed.
    return !isOwn(api) && (!revisions.isUp() || stageOf(api) == Stage.AWAY);
  }

  void moveIn(ReportApi api, String caBundle) {
    if (!isOwn(api)) {
      registration.requireNotForeign(registration.find(api.group(), api.version()));
      finishLeaving(api);
      stages.enter(api, Stage.COPYING);
      for (ReportKind kind : door.kindsInEtcd(api)) {
        mirror.fromEtcd(new EtcdReports(server, kind, api.version()), stages.since(api), true);
      }
      registration.claim(api.group(), api.version(), caBundle);
      settle();
    }
    finishCopying(api);
    if (stageOf(api) != Stage.SERVING) {
      stages.enter(api, Stage.CLEARING);
      openDoor(api).forEach(EtcdReports::removeAll);
      door.close(api);
      stages.enter(api, Stage.SERVING);
      LOG.info("The reports of {} are in the database", api.group());
    }
  }

  void moveOut(ReportApi api) {
    if (isOwn(api)) {
      finishCopying(api);
      if (stageOf(api) != Stage.RETURNED) {
        copyToEtcd(api);
      }
      registration.release(api.group(), api.version());
      settle();
    }
    finishLeaving(api);
  }

  /** Takes what was written to etcd between the first copy and the takeover. */
  private void finishCopying(ReportApi api) {
    // The API is the store's while the stage is AWAY when the database has been replaced.
    if (stageOf(api) == Stage.AWAY || stageOf(api) == Stage.COPYING) {
      stages.enter(api, Stage.COPYING);
      openDoor(api).forEach(etcd -> mirror.fromEtcd(etcd, stages.since(api), false));
      stages.enter(api, Stage.CLEARING);
    }
  }

  private void copyToEtcd(ReportApi api) {
    List<ReportKind> kinds = door.kindsInEtcd(api);
    for (ReportKind kind : api.kinds()) {
      if (!kinds.contains(kind) && mirror.holdsAny(kind)) {
        throw new Blocked("the CRD " + kind + " is missing; install it, or delete those reports");
      }
    }
    stages.enter(api, Stage.RETURNING);
    Map<EtcdReports, Long> copied = new LinkedHashMap<>();
    openDoor(api).forEach(etcd -> copied.put(etcd, mirror.toEtcd(etcd)));
    stages.enter(api, Stage.FROZEN);
    copied.forEach(mirror::catchUp);
    stages.enter(api, Stage.RETURNED);
  }

  /** For an API that is etcd's. The rows go only if etcd is known to have them. */
  private void finishLeaving(ReportApi api) {
    Stage stage = stageOf(api);
    if (stage == Stage.RETURNED) {
      stages.forget(api);
      LOG.info("The reports of {} are in etcd", api.group());
    }
    if (stage != Stage.AWAY) {
      door.close(api);
      stages.enter(api, Stage.AWAY);
    }
  }

  private List<EtcdReports> openDoor(ReportApi api) {
    return door.open(api, Mover::settle).stream()
        .map(kind -> EtcdReports.behindSideDoor(server, kind))
        .toList();
  }

  private boolean isOwn(ReportApi api) {
    return registration.isOwn(registration.find(api.group(), api.version()));
  }

  private Stage stageOf(ReportApi api) {
    return revisions.read().stageOf(api.group());
  }

  private static void settle() {
    try {
      Thread.sleep(TIME_TO_SETTLE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }
}
