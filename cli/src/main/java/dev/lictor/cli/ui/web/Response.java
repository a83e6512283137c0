package dev.lictor.cli.ui.web;

import dev.lictor.engine.value.Json;
import dev.lictor.engine.value.Value;
import java.io.IOException;
import java.io.OutputStream;

/** An answer, whose body is written as it is sent. */
public record Response(int status, String type, Body body) {
  /** Writes the bytes. */
  @FunctionalInterface
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  public static Response json(Value value) {
    return json(200, value);
  }

  public static Response json(int status, Value value) {
    return bytes(status, "application/json", Json.writeBytes(value));
  }

  public static Response bytes(int status, String type, byte[] bytes) {
    return new Response(status, type, out -> out.write(bytes));
  }
}
