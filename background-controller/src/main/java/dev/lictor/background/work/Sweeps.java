package dev.lictor.background.work;

import dev.lictor.background.cluster.NotYetException;
import dev.lictor.background.cluster.StoredObjects;
import dev.lictor.background.generated.Ledger;
import dev.lictor.engine.kinds.ApiResource;
import dev.lictor.engine.kinds.Gvk;
import dev.lictor.engine.kinds.ResourceKey;
import dev.lictor.engine.policy.CompiledPolicy;
import dev.lictor.engine.policy.Errand;
import dev.lictor.engine.policy.Interest;
import dev.lictor.engine.policy.Phase;
import dev.lictor.engine.policy.PolicyId;
import dev.lictor.engine.policy.PolicySet;
import dev.lictor.engine.policy.Rule;
import dev.lictor.engine.port.PortException;
import dev.lictor.engine.request.Operation;
import dev.lictor.engine.request.Request;
import dev.lictor.engine.value.IntValue;
import dev.lictor.engine.value.MapValue;
import dev.lictor.runtime.ControllerRuntime;
import dev.lictor.runtime.cluster.ApiException;
import dev.lictor.runtime.errands.Job;
import dev.lictor.runtime.errands.Occurrence;
import dev.lictor.runtime.loop.RepairLoop;
import dev.lictor.runtime.policies.Catalog;
import dev.lictor.runtime.policies.StoredDefinition;
import dev.lictor.runtime.reconcile.ReadyCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Runs rules for the objects that were there before them, and adopts what Kyverno generated. It
 * needs no record, since it is done again after a restart; only a failure gets an UpdateRequest.
 */
final class Sweeps implements AutoCloseable {
  private static final Duration SOON = Duration.ofMillis(100);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(15);
  private static final Duration READY_WITHIN = Duration.ofSeconds(10);

  /** Runs rules for one trigger of this replica's share. */
  interface Runner {
    void run(Job job, List<PolicySet.Entry> entries, Request request);
  }

  private record Kind(Gvk type, Operation operation) {}

  private final ControllerRuntime runtime;
  private final StoredObjects objects;
  private final Ledger ledger;
  private final Evaluator evaluator;
  private final Outcomes outcomes;
  private final RepairLoop loop = new RepairLoop("go through the existing objects");
  private final Set<String> swept = ConcurrentHashMap.newKeySet();
  private final Map<String, Instant> notBefore = new ConcurrentHashMap<>();
  // By revision, what a pass before the policy was in force has dealt with.
  private final Map<String, Set<String>> early = new ConcurrentHashMap<>();
  private final Map<String, Instant> firstSeen = new HashMap<>();
  private final Map<PolicyId, String> lastFailure = new HashMap<>();

  Sweeps(
      ControllerRuntime runtime,
      StoredObjects objects,
      Ledger ledger,
      Evaluator evaluator,
      Outcomes outcomes) {
    this.runtime = runtime;
    this.objects = objects;
    this.ledger = ledger;
    this.evaluator = evaluator;
    this.outcomes = outcomes;
  }

  void start(Supplier<Catalog> catalog, int workers, Runner runner) {
    loop.start(() -> step(catalog.get(), workers, runner));
  }

  void wake() {
    loop.wake();
  }

  void repeatAll() {
    swept.clear();
    early.clear();
    loop.wake();
  }

  /** Part of a sweep was neither done nor recorded. */
  void failed(CompiledPolicy policy) {
    String revision = Occurrence.revisionOf(policy);
    swept.remove(revision);
    early.remove(revision);
    notBefore.put(revision, runtime.ports().clock().instant().plus(AFTER_FAILURE));
    loop.wake();
  }

  private Duration step(Catalog catalog, int workers, Runner runner) {
    if (!ledger.isLoaded()) {
      return SOON;
    }
    Duration pause = RepairLoop.UNTIL_WOKEN;
    Set<String> revisions = new HashSet<>();
    for (CompiledPolicy policy : catalog.policies().policies()) {
      String revision = Occurrence.revisionOf(policy);
      revisions.add(revision);
      Instant now = runtime.ports().clock().instant();
      if (swept.contains(revision)) {
        continue;
      }
      if (now.isBefore(notBefore.getOrDefault(revision, now))
          || !visit(catalog, policy, workers, runner)) {
        pause = SOON;
      }
    }
    swept.retainAll(revisions);
    notBefore.keySet().retainAll(revisions);
    firstSeen.keySet().retainAll(revisions);
    early.keySet().retainAll(revisions);
    lastFailure.keySet().retainAll(catalog.stored().keySet());
    return pause;
  }

  /** Returns whether the policy is done with. */
  private boolean visit(Catalog catalog, CompiledPolicy policy, int workers, Runner runner) {
    String revision = Occurrence.revisionOf(policy);
    Map<PolicySet.Entry, Predicate<MapValue>> wanted = wantedOf(catalog, policy);
    try {
      boolean last = wanted.isEmpty() || isInForce(policy);
      if (last) {
        swept.add(revision);
        Set<String> seen = Objects.requireNonNullElse(early.remove(revision), Set.of());
        sweep(policy, wanted, key -> !seen.contains(key), workers, runner);
        lastFailure.remove(policy.id());
      } else if (!early.containsKey(revision)) {
        Set<String> seen = new HashSet<>();
        sweep(policy, wanted, seen::add, workers, runner);
        early.put(revision, seen);
      }
      return last;
    } catch (ApiException | NotYetException | PortException e) {
      failed(policy);
      String failure = "cannot go through the existing objects: " + e.getMessage();
      if (!failure.equals(lastFailure.put(policy.id(), failure))) {
        boolean generating =
            wanted.keySet().stream().anyMatch(entry -> entry.rule().phase() == Phase.GENERATE);
        outcomes.complain(policy.id(), generating, failure);
      }
      return false;
    }
  }

  private Map<PolicySet.Entry, Predicate<MapValue>> wantedOf(
      Catalog catalog, CompiledPolicy policy) {
    Map<PolicySet.Entry, Predicate<MapValue>> wanted = new LinkedHashMap<>();
    for (PolicySet.Entry entry : Evaluator.rulesOf(catalog, policy.id())) {
      Errand errand = entry.rule().errand();
      if (entry.rule().appliesToExisting()) {
        wanted.put(entry, _ -> true);
      } else if (errand.upkeep().synchronize() && errand.repeatable() && !errand.readsUser()) {
        Set<String> uids = ledger.unadoptedTriggers(policy.id(), entry.rule().name());
        if (!uids.isEmpty()) {
          wanted.put(entry, object -> uids.contains(Generator.uidOf(object)));
        }
      }
    }
    return wanted;
  }

  // What comes between a list and the webhook is missed by both, so the last list must follow it.
  private boolean isInForce(CompiledPolicy policy) {
    Instant now = runtime.ports().clock().instant();
    Instant since = firstSeen.computeIfAbsent(Occurrence.revisionOf(policy), _ -> now);
    if (!policy.settings().admission() || now.isAfter(since.plus(READY_WITHIN))) {
      return true;
    }
    return objects.policy(policy.id()) instanceof MapValue stored
        && stored.at("metadata").at("generation") instanceof IntValue(long generation)
        && (ReadyCondition.holdsFor(stored.at("status"), generation)
            || stored.at("status").at("conditionStatus").at("ready").truthOr(false));
  }

  private void sweep(
      CompiledPolicy policy,
      Map<PolicySet.Entry, Predicate<MapValue>> wanted,
      Predicate<String> isNew,
      int workers,
      Runner runner) {
    String home = policy.id().namespace();
    Map<Kind, List<PolicySet.Entry>> byKind = new LinkedHashMap<>();
    for (PolicySet.Entry entry : wanted.keySet()) {
      kindsOf(entry.rule(), home)
          .forEach(kind -> byKind.computeIfAbsent(kind, _ -> new ArrayList<>()).add(entry));
    }
    Semaphore free = new Semaphore(workers);
    PortException failure = null;
    for (var each : byKind.entrySet()) {
      try {
        runtime
            .live()
            .forEach(
                each.getKey().type,
                home,
                object -> {
                  List<PolicySet.Entry> entries =
                      each.getValue().stream()
                          .filter(entry -> Objects.requireNonNull(wanted.get(entry)).test(object))
                          .filter(entry -> isNew.test(keyOf(entry.rule(), object)))
                          .toList();
                  if (!entries.isEmpty() && isCurrent(policy)) {
                    start(
                        () ->
                            runner.run(
                                new Job(policy.id(), ResourceKey.of(object)),
                                entries,
                                evaluator.requestFor(each.getKey().operation, object)),
                        free);
                  }
                });
      } catch (PortException e) {
        failure = e;
      }
    }
    free.acquireUninterruptibly(workers);
    if (failure != null) {
      throw failure;
    }
  }

  // Not on a virtual thread, or a slow policy would hold up the watches and the Lease.
  private static void start(Runnable job, Semaphore free) {
    free.acquireUninterruptibly();
    Thread.ofPlatform()
        .daemon()
        .name("sweep")
        .start(
            () -> {
              try {
                job.run();
              } finally {
                free.release();
              }
            });
  }

  // A mutation may itself have changed the object, and must not be made twice for that.
  private static String keyOf(Rule rule, MapValue object) {
    String version = object.at("metadata").at("resourceVersion").text();
    return rule.name()
        + "/"
        + Generator.uidOf(object)
        + "/"
        + (rule.phase() == Phase.GENERATE ? version : "");
  }

  private boolean isCurrent(CompiledPolicy policy) {
    return !Thread.currentThread().isInterrupted()
        && runtime.catalog().current().stored().get(policy.id()) instanceof StoredDefinition stored
        && Occurrence.revisionOf(stored.object()).equals(Occurrence.revisionOf(policy));
  }

  /** Each kind in one version. An object counts as created, or as updated for a rule that asks. */
  private Collection<Kind> kindsOf(Rule rule, String home) {
    Map<List<String>, Kind> kinds = new LinkedHashMap<>();
    for (Operation operation : List.of(Operation.CREATE, Operation.UPDATE)) {
      for (Interest interest : rule.interests()) {
        for (ApiResource served : runtime.discovery().schemas().matching(interest.kind())) {
          if (interest.operations().contains(operation)
              && served.subresource().isEmpty()
              && served.verbs().contains("list")
              && (served.namespaced() || home.isEmpty())) {
            Gvk type = served.type();
            kinds.putIfAbsent(List.of(type.group(), type.kind()), new Kind(type, operation));
          }
        }
      }
    }
    return kinds.values();
  }

  @Override
  public void close() {
    loop.close();
  }
}
