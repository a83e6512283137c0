package dev.lictor.store.model;

import dev.lictor.engine.value.ListValue;
import dev.lictor.engine.value.MapValue;
import dev.lictor.engine.value.Value;
import java.util.Map;

/** A request that is not carried out, as a Kubernetes {@code Status} tells it. */
public final class Refusal extends RuntimeException {
  private final int code;
  private final String reason;
  private final transient MapValue details;

  public Refusal(int code, String reason, String message) {
    this(code, reason, message, MapValue.empty());
  }

  private Refusal(int code, String reason, String message, MapValue details) {
    super(message, null, false, false);
    this.code = code;
    this.reason = reason;
    this.details = details;
  }

  public static Refusal badRequest(String message) {
    return new Refusal(400, "BadRequest", message);
  }

  public static Refusal noSuchPath() {
    return new Refusal(404, "NotFound", "the server could not find the requested resource");
  }

  public static Refusal expired(String message) {
    return new Refusal(410, "Expired", message);
  }

  public static Refusal tooLarge(String message) {
    return new Refusal(413, "RequestEntityTooLarge", message);
  }

  public static Refusal unavailable(String message) {
    return new Refusal(503, "ServiceUnavailable", message);
  }

  /** Clients repeat the request by themselves, a second later. */
  public Refusal forNow() {
    return new Refusal(
        code, reason, String.valueOf(getMessage()), details.with("retryAfterSeconds", Value.of(1)));
  }

  public static Refusal notFound(Key key) {
    return about(key, 404, "NotFound", "%s \"%s\" not found".formatted(key.kind(), key.name()));
  }

  public static Refusal alreadyExists(Key key) {
    return about(
        key, 409, "AlreadyExists", "%s \"%s\" already exists".formatted(key.kind(), key.name()));
  }

  public static Refusal conflict(Key key, String cause) {
    return about(
        key,
        409,
        "Conflict",
        "Operation cannot be fulfilled on %s \"%s\": %s".formatted(key.kind(), key.name(), cause));
  }

  public static Refusal invalid(Key key, String field, String cause) {
    MapValue entry =
        MapValue.ofTexts(Map.of("reason", "FieldValueInvalid", "field", field, "message", cause));
    return new Refusal(
        422,
        "Invalid",
        "%s \"%s\" is invalid: %s: %s".formatted(key.kind().kind(), key.name(), field, cause),
        key.details().with("kind", key.kind().kind()).with("causes", ListValue.of(entry)));
  }

  private static Refusal about(Key key, int code, String reason, String message) {
    return new Refusal(code, reason, message, key.details());
  }

  public int code() {
    return code;
  }

  public boolean isBrief() {
    return details.has("retryAfterSeconds");
  }

  public MapValue status() {
    return statusOf("Failure", details)
        .with("message", String.valueOf(getMessage()))
        .with("reason", reason)
        .with("code", Value.of(code));
  }

  public static MapValue statusOf(String outcome, MapValue details) {
    return MapValue.builder()
        .put("kind", "Status")
        .put("apiVersion", "v1")
        .put("metadata", MapValue.empty())
        .put("status", outcome)
        .put("details", details)
        .build();
  }
}
