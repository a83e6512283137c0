package dev.lictor.cloudarmor.google;

import com.google.api.client.http.HttpRequestInitializer;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.ComputeEngineCredentials;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Who calls Google, and in which project. The source of credentials is always named: Google's
 * search for default credentials would turn a missing key into the Node's own identity.
 */
public record Account(String project, HttpRequestInitializer signer) {
  /** An empty project means the key's own. */
  public static Account ofKey(Path file, String project) throws IOException {
    var key = new KeyFile(file);
    var own = key.project();
    var chosen = project.isEmpty() ? own.orElse("") : project;
    if (chosen.isEmpty()) {
      throw new IOException(file + " has no project_id; set the chart's value project");
    }
    return new Account(chosen, key);
  }

  public static Account ofWorkloadIdentity(String project) {
    return new Account(project, new HttpCredentialsAdapter(ComputeEngineCredentials.create()));
  }
}
