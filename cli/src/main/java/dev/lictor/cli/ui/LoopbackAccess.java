package dev.lictor.cli.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lictor.cli.ui.reports.Viewer;
import dev.lictor.cli.ui.web.Refusal;
import dev.lictor.cli.ui.web.Request;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Lets in the user who started {@code lictor ui}. Other web pages and other users of the machine
 * can reach the port too, but do not have the key.
 */
final class LoopbackAccess implements Access {
  // Any port, so that a tunnel works.
  private static final Pattern OWN_HOST =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?");

  private final String key;
  private final Viewer viewer;

  LoopbackAccess(Viewer viewer) {
    byte[] random = new byte[16];
    new SecureRandom().nextBytes(random);
    this.key = HexFormat.of().formatHex(random);
    this.viewer = viewer;
  }

  String key() {
    return key;
  }

  /** A page whose own name has been pointed at loopback would be of the same origin. */
  @Override
  public void screen(Request request) {
    if (!OWN_HOST.matcher(request.header("Host")).matches()) {
      throw new Refusal(421, "lictor ui answers only as 127.0.0.1 or localhost.");
    }
  }

  @Override
  public Viewer admit(Request request) {
    if (!MessageDigest.isEqual(key.getBytes(UTF_8), request.bearerToken().getBytes(UTF_8))) {
      throw new Refusal(
          401,
          "key",
          "Open the whole address that lictor ui printed. It ends in a key, which is new each time.");
    }
    return viewer;
  }
}
