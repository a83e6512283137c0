package dev.lictor.cloudarmor.google;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class KeyFileTest {
  @Test
  void aReplacedKeyIsRead(@TempDir Path folder) throws Exception {
    var file = Files.writeString(folder.resolve("key.json"), keyOf("first"));
    var key = new KeyFile(file);
    assertThat(key.project()).contains("first");

    Files.writeString(file, keyOf("second"));
    assertThat(key.project()).contains("second");
    assertThat(Account.ofKey(file, "chosen").project()).isEqualTo("chosen");
  }

  private static String keyOf(String project) throws NoSuchAlgorithmException {
    var generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    var key = generator.generateKeyPair().getPrivate().getEncoded();
    return """
        {"type": "service_account", "project_id": "%s", "client_id": "1", "client_email": "a@b",
         "token_uri": "http://127.0.0.1/never-called", "private_key_id": "1",
         "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}
        """
        .formatted(project, Base64.getEncoder().encodeToString(key));
  }
}
