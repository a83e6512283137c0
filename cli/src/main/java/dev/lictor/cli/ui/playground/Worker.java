package dev.lictor.cli.ui.playground;

import dev.lictor.engine.value.Json;
import dev.lictor.engine.value.MapValue;
import dev.lictor.engine.value.Value;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The playground's process: requests on standard input, answers on standard output. */
final class Worker {
  static final MapValue WARM_UP =
      MapValue.ofTexts(
          Map.of(
              "policy",
              """
              apiVersion: policies.kyverno.io/v1
              kind: ValidatingPolicy
              metadata: {name: named}
              spec:
                matchConstraints:
                  resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
                validations: [{expression: "has(object.metadata.name)"}]
              """,
              "resource",
              "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"));

  private Worker() {}

  static void main() throws IOException {
    Locale.setDefault(Locale.ROOT);
    // A run that never ends would not notice that the pipe has closed.
    var _ =
        ProcessHandle.current()
            .parent()
            .map(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(0)));
    try {
      while (true) {
        Frames.write(System.out, answer(Json.parse(Frames.read(System.in))));
      }
    } catch (EOFException _) {
      // The dashboard has stopped.
    }
  }

  private static byte[] answer(Value request) {
    try {
      byte[] answer = Json.writeBytes(Trial.run(request));
      return answer.length <= Frames.MAX_BYTES
          ? answer
          : refusal("the result is larger than " + (Frames.MAX_BYTES >> 20) + " MiB");
    } catch (StackOverflowError _) {
      return refusal("the policy builds values that are nested too deeply");
    } catch (RuntimeException e) {
      return refusal("this is a fault in Lictor; please report it: " + e);
    }
  }

  private static byte[] refusal(String cause) {
    return Json.writeBytes(Trial.refusal(List.of(cause)));
  }
}
