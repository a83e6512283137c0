package dev.lictor.cloudarmor.google;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpResponseException;
import com.google.api.services.compute.model.Operation;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call to Google, or the operation that it started, has failed. */
public final class CloudException extends Exception {
  private static final long serialVersionUID = 1;

  /** Named as the reason of a condition is, in capitals. */
  public enum Kind {
    QUOTA_EXCEEDED,
    RATE_LIMITED,
    IN_USE,
    CONFLICT,
    PERMISSION_DENIED,
    NOT_FOUND,
    REJECTED,
    UNAVAILABLE
  }

  private final Kind kind;
  private final Duration retryAfter;

  public CloudException(Kind kind, String message) {
    this(kind, message, Duration.ZERO);
  }

  private CloudException(Kind kind, String message, Duration retryAfter) {
    super(message);
    this.kind = kind;
    this.retryAfter = retryAfter;
  }

  public Kind kind() {
    return kind;
  }

  /** How long Google asked to be left alone. */
  public Duration retryAfter() {
    return retryAfter;
  }

  static CloudException of(IOException failure) {
    if (failure instanceof GoogleJsonResponseException reply) {
      return ofReply(reply);
    }
    // Only the token endpoint's refusals come wrapped.
    boolean refused =
        failure.getCause() instanceof HttpResponseException reply
            && List.of(400, 401, 403).contains(reply.getStatusCode());
    return new CloudException(
        refused ? Kind.PERMISSION_DENIED : Kind.UNAVAILABLE,
        refused ? String.valueOf(failure.getMessage()) : "Google did not answer: " + failure);
  }

  static CloudException of(Operation failed) {
    int status = Objects.requireNonNullElse(failed.getHttpErrorStatusCode(), 500);
    var errors = failed.getError().getErrors();
    return errors == null || errors.isEmpty()
        ? new CloudException(kindOf(null, status), "Operation " + failed.getName() + " failed")
        : new CloudException(
            kindOf(errors.getFirst().getCode(), status),
            String.valueOf(errors.getFirst().getMessage()));
  }

  private static CloudException ofReply(GoogleJsonResponseException reply) {
    var details = reply.getDetails();
    var errors = details == null ? null : details.getErrors();
    var reason = errors == null || errors.isEmpty() ? null : errors.getFirst().getReason();
    var seconds = Ints.tryParse(String.valueOf(reply.getHeaders().getRetryAfter()));
    return new CloudException(
        kindOf(reason, reply.getStatusCode()),
        details == null || details.getMessage() == null
            ? "Google answered with status " + reply.getStatusCode()
            : details.getMessage(),
        Duration.ofSeconds(seconds == null ? 0 : Math.clamp(seconds, 0, 3600)));
  }

  /** A reply says {@code quotaExceeded} where an operation says {@code QUOTA_EXCEEDED}. */
  private static Kind kindOf(@Nullable String code, int status) {
    return switch (String.valueOf(code).replace("_", "").toLowerCase(Locale.ROOT)) {
      case "quotaexceeded" -> Kind.QUOTA_EXCEEDED;
      case "ratelimitexceeded", "userratelimitexceeded" -> Kind.RATE_LIMITED;
      case "resourceinusebyanotherresource" -> Kind.IN_USE;
      case "resourcenotready" -> Kind.CONFLICT;
      default ->
          switch (status) {
            case 401, 403 -> Kind.PERMISSION_DENIED;
            case 404 -> Kind.NOT_FOUND;
            case 409, 412 -> Kind.CONFLICT;
            case 429 -> Kind.RATE_LIMITED;
            default -> status < 500 ? Kind.REJECTED : Kind.UNAVAILABLE;
          };
    };
  }
}
