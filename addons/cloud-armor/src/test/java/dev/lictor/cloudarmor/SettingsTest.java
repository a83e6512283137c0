package dev.lictor.cloudarmor;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SettingsTest {
  @TempDir Path folder;

  @Test
  void noCredentialsAreLookedForUnlessTheirSourceIsNamed() {
    assertThatIOException()
        .isThrownBy(() -> Settings.of(Map.of("LICTOR_GOOGLE_PROJECT", "shop")))
        .withMessageContaining("LICTOR_GOOGLE_KEY_FILE");
  }

  @Test
  void aMissingKeyIsAnErrorAndNoReasonToTryAnotherSource() {
    assertThatIOException()
        .isThrownBy(() -> withKey(folder.resolve("key.json")))
        .withMessageContaining("key.json cannot be read");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "hidden",
        "[\"hidden\"]",
        "{\"type\": \"authorized_user\", \"refresh_token\": \"hidden\"}",
        "{\"type\": \"service_account\", \"private_key\": \"hidden\"}"
      })
  void aFileThatIsNoKeyIsRefusedWithoutBeingQuoted(String content) throws IOException {
    var key = Files.writeString(folder.resolve("key.json"), content);
    assertThatIOException()
        .isThrownBy(() -> withKey(key))
        .withMessage(key + " is not the JSON key of a service account")
        .withNoCause();
  }

  private static Settings withKey(Path key) throws IOException {
    return Settings.of(
        Map.of("LICTOR_GOOGLE_KEY_FILE", key.toString(), "LICTOR_GOOGLE_PROJECT", "shop"));
  }
}
