package dev.lictor.cloudarmor;

import com.google.common.primitives.Ints;
import dev.lictor.cloudarmor.google.Account;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * What the chart sets in the environment.
 *
 * @param endpoint empty for Google's own
 */
record Settings(Account account, String endpoint, Duration resync, String address, int healthPort) {
  /** The message of what it throws is for the user. */
  static Settings of(Map<String, String> environment) throws IOException {
    return new Settings(
        accountOf(environment),
        environment.getOrDefault("LICTOR_GOOGLE_ENDPOINT", ""),
        Duration.ofSeconds(number(environment, "LICTOR_RESYNC_SECONDS", 60)),
        environment.getOrDefault("LICTOR_BIND_ADDRESS", "0.0.0.0"),
        number(environment, "LICTOR_HEALTH_PORT", 8080));
  }

  private static Account accountOf(Map<String, String> environment) throws IOException {
    var project = environment.getOrDefault("LICTOR_GOOGLE_PROJECT", "");
    var key = environment.getOrDefault("LICTOR_GOOGLE_KEY_FILE", "");
    if (!key.isEmpty()) {
      return Account.ofKey(Path.of(key), project);
    } else if (!"true".equals(environment.get("LICTOR_WORKLOAD_IDENTITY"))) {
      throw new IOException("set LICTOR_GOOGLE_KEY_FILE, or LICTOR_WORKLOAD_IDENTITY=true");
    } else if (project.isEmpty()) {
      throw new IOException("Workload Identity needs LICTOR_GOOGLE_PROJECT");
    }
    return Account.ofWorkloadIdentity(project);
  }

  private static int number(Map<String, String> environment, String name, int fallback)
      throws IOException {
    var text = environment.getOrDefault(name, String.valueOf(fallback));
    var number = Ints.tryParse(text);
    if (number == null || number < 1) {
      throw new IOException(name + " must be a positive whole number, not \"" + text + "\"");
    }
    return number;
  }
}
