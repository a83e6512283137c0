package dev.lictor.cloudarmor.google;

import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.services.compute.ComputeScopes;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.ServiceAccountCredentials;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Signs requests with a service account's key, and follows the file when the key is rotated. */
final class KeyFile implements HttpRequestInitializer {
  private final Path file;
  private byte[] content = new byte[0];
  private @Nullable ServiceAccountCredentials credentials;

  KeyFile(Path file) {
    this.file = file;
  }

  Optional<String> project() throws IOException {
    return Optional.ofNullable(current().getProjectId());
  }

  @Override
  public void initialize(HttpRequest request) throws IOException {
    new HttpCredentialsAdapter(current()).initialize(request);
  }

  private synchronized ServiceAccountCredentials current() throws IOException {
    if (!Files.isReadable(file)) {
      throw new IOException(file + " cannot be read; the Secret needs the entry key.json");
    }
    byte[] read = Files.readAllBytes(file);
    if (credentials == null || !Arrays.equals(read, content)) {
      credentials = parse(read);
      content = read;
    }
    return credentials;
  }

  // Other types of credential file may name any URL to ask or program to run.
  private ServiceAccountCredentials parse(byte[] json) throws IOException {
    try {
      return (ServiceAccountCredentials)
          ServiceAccountCredentials.fromStream(new ByteArrayInputStream(json))
              .createScoped(List.of(ComputeScopes.COMPUTE));
    } catch (IOException | RuntimeException mayQuoteTheKey) {
      throw new IOException(file + " is not the JSON key of a service account");
    }
  }
}
