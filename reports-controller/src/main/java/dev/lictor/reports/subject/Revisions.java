package dev.lictor.reports.subject;

import dev.lictor.engine.policy.Binding;
import dev.lictor.engine.policy.CompiledPolicy;
import dev.lictor.engine.policy.Definition;
import dev.lictor.engine.policy.Dependent;
import dev.lictor.engine.policy.Exemption;
import dev.lictor.engine.policy.PolicyId;
import dev.lictor.engine.policy.PolicySet;
import dev.lictor.engine.policy.Support;
import dev.lictor.engine.value.Json;
import dev.lictor.runtime.cluster.Digest;
import dev.lictor.runtime.policies.Catalog;
import dev.lictor.runtime.policies.StoredDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums up the definitions behind some rules, so that only what a change concerns is swept. */
final class Revisions {
  private final Catalog catalog;
  private final String shared;
  private final Map<PolicyId, List<PolicyId>> bindings = new HashMap<>();
  private final Map<PolicyId, Boolean> mentions = new HashMap<>();

  Revisions(Catalog catalog) {
    this.catalog = catalog;
    for (Definition definition : catalog.definitions()) {
      if (definition instanceof Binding binding) {
        bindings.computeIfAbsent(binding.policy(), _ -> new ArrayList<>()).add(binding.id());
      }
    }
    // Rules do not say which global context entries they depend on.
    this.shared =
        catalog.stored().values().stream()
            .filter(
                stored ->
                    !(stored.definition() instanceof CompiledPolicy
                        || stored.definition() instanceof Exemption
                        || stored.definition() instanceof Binding
                        || stored.definition() instanceof Dependent
                        || stored.definition() instanceof Support))
            .map(StoredDefinition::revision)
            .collect(Collectors.joining());
  }

  Map<String, String> byNamespace(List<PolicySet.Entry> rules) {
    Map<String, StringBuilder> texts = new HashMap<>();
    for (PolicySet.Entry rule : rules) {
      StringBuilder text =
          texts.computeIfAbsent(rule.policy().id().namespace(), _ -> new StringBuilder(shared));
      behind(rule).forEach(stored -> text.append(stored.revision()));
    }
    Map<String, String> digests = new HashMap<>();
    texts.forEach((namespace, text) -> digests.put(namespace, Digest.of(text.toString())));
    return digests;
  }

  /** A rule cannot ask for an object's status without the word. A false alarm costs only time. */
  boolean mentionStatus(List<PolicySet.Entry> rules) {
    return rules.stream()
        .flatMap(this::behind)
        .anyMatch(
            stored ->
                mentions.computeIfAbsent(
                    stored.id(), _ -> Json.write(stored.object().at("spec")).contains("status")));
  }

  private Stream<StoredDefinition> behind(PolicySet.Entry rule) {
    List<PolicyId> ids = new ArrayList<>(List.of(rule.policy().id()));
    ids.addAll(bindings.getOrDefault(rule.policy().id(), List.of()));
    rule.exemptions().forEach(exemption -> ids.add(exemption.id()));
    if (catalog.find(rule.policy().id()) instanceof Dependent dependent) {
      ids.addAll(dependent.needs());
    }
    return ids.stream().flatMap(id -> Stream.ofNullable(catalog.stored().get(id)));
  }
}
