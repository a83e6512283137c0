package dev.lictor.connectors.kubernetes;

import dev.lictor.engine.port.Deadline;
import dev.lictor.engine.port.PortException;
import dev.lictor.engine.port.PortException.Kind;
import dev.lictor.engine.value.MapValue;
import dev.lictor.engine.value.NullValue;
import dev.lictor.engine.value.Value;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a list from the API server, holding one page in memory at a time. */
record Pages(ApiServer server, Map<String, String> headers) {
  static final long MAX_BYTES = 16L << 20;
  private static final int SIZE = 500;

  /** The filter is empty, or more of the query, starting with {@code &}. */
  void forEach(String collection, String filter, Consumer<MapValue> consumer, Deadline deadline) {
    int limit = SIZE;
    String token = "";
    while (true) {
      String query =
          "?limit="
              + limit
              + filter
              + (token.isEmpty() ? "" : "&continue=" + ApiPaths.queryValue(token));
      Reply page;
      try {
        page =
            server.send(
                new ApiServer.Request("GET", collection + query, headers, NullValue.NULL),
                MAX_BYTES,
                deadline);
      } catch (PortException e) {
        if (e.kind() != Kind.TOO_LARGE || limit == 1) {
          throw e;
        }
        limit = Math.max(1, limit / 8);
        continue;
      }
      String next = page.body().at("metadata").at("continue").text();
      // For an expired token the server offers another, which goes on from the same object.
      boolean resumable = page.status() == 410 && !next.isEmpty() && !next.equals(token);
      if (!resumable) {
        for (Value item : page.object().at("items").list()) {
          consumer.accept(item.map());
        }
      }
      if (next.isEmpty()) {
        return;
      }
      token = next;
    }
  }
}
