package dev.lictor.cloudarmor.reconcile;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.lictor.cloudarmor.reconcile.SecurityPolicy.Selector;
import dev.lictor.cloudarmor.rules.Range;
import io.fabric8.kubernetes.api.model.Node;
import java.util.List;

/** The external addresses that selectors stand for. */
final class NodePools {
  private NodePools() {}

  /** A Node must have every key, with any of the values that are given for that key. */
  static List<Range> addresses(List<Selector> selectors, List<Node> nodes) {
    var wanted =
        selectors.stream().collect(groupingBy(Selector::key, mapping(Selector::value, toSet())));
    return nodes.stream()
        .filter(
            node ->
                wanted.entrySet().stream()
                    .allMatch(
                        label ->
                            label
                                .getValue()
                                .contains(node.getMetadata().getLabels().get(label.getKey()))))
        .flatMap(node -> addressesOf(node).stream())
        .toList();
  }

  /** Most updates of a Node are heartbeats. */
  static boolean differ(Node one, Node other) {
    return !one.getMetadata().getLabels().equals(other.getMetadata().getLabels())
        || !addressesOf(one).equals(addressesOf(other));
  }

  // A Node writes its own status, and the API server would let it claim 0.0.0.0/0.
  private static List<Range> addressesOf(Node node) {
    return node.getStatus() == null
        ? List.of()
        : node.getStatus().getAddresses().stream()
            .filter(address -> "ExternalIP".equals(address.getType()))
            .flatMap(address -> Range.parseAddress(String.valueOf(address.getAddress())).stream())
            .toList();
  }
}
