package dev.lictor.cloudarmor.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lictor.cloudarmor.reconcile.SecurityPolicy.Selector;
import dev.lictor.cloudarmor.rules.Range;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class NodePoolsTest {
  @Test
  void valuesOfOneKeyAreAlternativesAndEveryKeyIsNeeded() {
    var nodes =
        List.of(
            node(Map.of("pool", "a", "zone", "x"), "192.0.2.1"),
            node(Map.of("pool", "b", "zone", "x"), "2001:db8::2"),
            node(Map.of("pool", "c", "zone", "x"), "192.0.2.3"),
            node(Map.of("pool", "a"), "192.0.2.4"));
    var selectors =
        List.of(new Selector("pool", "a"), new Selector("pool", "b"), new Selector("zone", "x"));

    assertThat(NodePools.addresses(selectors, nodes))
        .extracting(Range::text)
        .containsExactly("192.0.2.1/32", "2001:db8::2/128");
  }

  @Test
  void aNodeStandsOnlyForSingleAddresses() {
    var labels = Map.of("pool", "a");
    var nodes = List.of(node(labels, "*"), node(labels, "0.0.0.0/0"), node(labels, "a.example"));

    assertThat(NodePools.addresses(List.of(new Selector("pool", "a")), nodes)).isEmpty();
  }

  private static Node node(Map<String, String> labels, String external) {
    return new NodeBuilder()
        .withNewMetadata()
        .withLabels(labels)
        .endMetadata()
        .withNewStatus()
        .withAddresses(
            new NodeAddress("10.0.0.1", "InternalIP"), new NodeAddress(external, "ExternalIP"))
        .endStatus()
        .build();
  }
}
