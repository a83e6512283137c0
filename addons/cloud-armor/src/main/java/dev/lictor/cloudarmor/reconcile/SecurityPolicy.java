package dev.lictor.cloudarmor.reconcile;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The resource. The chart's CRD describes its fields, and has checked them. */
@Group("cloudarmor.matsumo.dev")
@Version("v1beta1")
public final class SecurityPolicy extends CustomResource<SecurityPolicy.Spec, SecurityPolicy.Status>
    implements Namespaced {
  private static final long serialVersionUID = 1;

  @JsonIgnoreProperties(ignoreUnknown = true)
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Spec(
      String name,
      @Nullable String description,
      String defaultAction,
      @Nullable List<RuleSpec> rules,
      @Nullable Boolean adopt) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record RuleSpec(
      String action,
      @Nullable String description,
      int priority,
      @Nullable List<String> srcIpRanges,
      @Nullable List<Selector> nodePoolSelectors) {}

  public record Selector(String key, String value) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Status(
      @Nullable List<Condition> conditions,
      @Nullable String policyId,
      @Nullable String appliedDigest) {}

  @Override
  protected Status initStatus() {
    return new Status(null, null, null);
  }

  List<RuleSpec> rules() {
    var rules = getSpec().rules();
    return rules == null ? List.of() : rules;
  }

  String uid() {
    return getMetadata().getUid();
  }

  String path() {
    return getMetadata().getNamespace() + "/" + getMetadata().getName();
  }
}
