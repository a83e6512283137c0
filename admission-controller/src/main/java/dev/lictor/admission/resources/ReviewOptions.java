package dev.lictor.admission.resources;

import dev.lictor.engine.value.Json;
import dev.lictor.engine.value.MapValue;
import dev.lictor.engine.value.Value;
import dev.lictor.runtime.options.Flags;
import dev.lictor.runtime.webhook.Answer;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * The flags that apply to every review, whatever the policies say.
 *
 * @param httpInNamespaces whether a namespaced CEL policy that calls services may be stored
 */
public record ReviewOptions(
    boolean protectManaged, boolean dumpPayload, boolean dumpPatches, boolean httpInNamespaces) {
  public static ReviewOptions of(Flags flags, Map<String, String> variables) {
    return new ReviewOptions(
        flags.truth("protectManagedResources", false),
        flags.truth("dumpPayload", false),
        flags.truth("dumpPatches", false),
        flags.truth(
            "allowHTTPInNamespacedPolicies",
            Boolean.parseBoolean(variables.get("FLAG_ENABLE_HTTP_IN_NAMESPACED_POLICIES"))));
  }

  /** What to log of a review, as JSON, or empty. Of one about a Secret, only the outline. */
  String dumpOf(MapValue request, Answer answer) {
    if (!dumpPayload && (!dumpPatches || answer.patch().isEmpty())) {
      return "";
    }
    boolean secret = request.at("kind").at("kind").text().equals("Secret");
    MapValue.Builder dump =
        MapValue.builder()
            .put(
                "request",
                dumpPayload && !secret ? request : request.without("object").without("oldObject"))
            .put("allowed", Value.of(answer.isAllowed()));
    if (!secret) {
      dump.put("status", answer.status()).put("patch", answer.patch());
    }
    return new String(Json.writeBytes(dump.build()), StandardCharsets.UTF_8);
  }
}
