package dev.lictor.admission.status;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.lictor.engine.kinds.KindSelector;
import dev.lictor.engine.policy.CompiledPolicy;
import dev.lictor.engine.policy.Rule;
import dev.lictor.runtime.access.AccessReviews;
import dev.lictor.runtime.access.Permission;
import dev.lictor.runtime.cluster.ApiServer;
import dev.lictor.runtime.reconcile.ReadyCondition;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether the reports controller may read what a policy matches. Called from one thread. */
final class ScanRights {
  static final ReadyCondition GRANTED =
      new ReadyCondition(true, "Succeeded", "Policy is ready for reporting.");

  private final @Nullable AccessReviews reviews;

  private final Cache<Permission, Boolean> answers =
      Caffeine.newBuilder()
          .maximumSize(10_000)
          // A role that is missing is likely to be added soon.
          .expireAfter(
              Expiry.<Permission, Boolean>creating(
                  (_, granted) -> Duration.ofSeconds(granted ? 600 : 9)))
          .build();

  ScanRights(ApiServer api, String username) {
    this.reviews = username.isEmpty() ? null : AccessReviews.ofServiceAccount(api, username);
  }

  ReadyCondition conditionOf(CompiledPolicy policy) {
    if (reviews == null) {
      return GRANTED;
    }
    List<String> missing =
        policy.rules().stream()
            .filter(Rule::isScanned)
            .flatMap(rule -> rule.interests().stream())
            .flatMap(interest -> missingFor(interest.kind(), reviews))
            .distinct()
            .toList();
    return missing.isEmpty()
        ? GRANTED
        : ReadyCondition.failed(
            "Policy is not ready for reporting, missing permissions: "
                + String.join("; ", missing)
                + ".");
  }

  private Stream<String> missingFor(KindSelector kind, AccessReviews asked) {
    String resource =
        kind.plural() + (kind.subresource().isEmpty() ? "" : "/" + kind.subresource());
    return Stream.of("get", "list", "watch")
        .filter(
            verb -> !answers.get(new Permission(verb, kind.group(), resource, ""), asked::allows))
        .map(
            verb ->
                "%s %s/%s, Resource=%s: ".formatted(verb, kind.group(), kind.version(), resource));
  }
}
