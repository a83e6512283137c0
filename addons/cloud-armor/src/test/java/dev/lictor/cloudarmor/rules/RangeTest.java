package dev.lictor.cloudarmor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class RangeTest {
  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 192.0.2.1/32",
    "255.255.255.255/0, 0.0.0.0/0",
    "2001:0DB8:0:0::/32, 2001:db8::/32",
    "::1, ::1/128",
    "::/0, ::/0",
    "*, *"
  })
  void spellingsOfOneBlockAreEqual(String written, String canonical) {
    assertThat(Range.parse(written).map(Range::text)).contains(canonical);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "1.2.3", "01.2.3.4", "1.2.3.4/33", "::/129", "fe80::1%1", "::ffff:1.2.3.4"})
  void refusesWhatIsNoBlock(String text) {
    assertThat(Range.parse(text)).isEmpty();
  }

  @Property(seed = "13")
  void aBlockHoldsItsAddressAndHasItsPrefixsSize(
      @ForAll @Size(4) byte[] bytes, @ForAll @IntRange(max = 32) int prefix)
      throws UnknownHostException {
    var range =
        Range.parse(InetAddress.getByAddress(bytes).getHostAddress() + "/" + prefix).orElseThrow();
    assertThat(new BigInteger(1, bytes))
        .isGreaterThanOrEqualTo(range.start())
        .isLessThan(range.end());
    assertThat(range.end().subtract(range.start())).isEqualTo(1L << (32 - prefix));
  }

  @Property(seed = "13", tries = 3000)
  void anyTextIsRefusedOrReadsBackFromItsSpelling(
      @ForAll @Chars({'0', '1', 'f', ':', '.', '/'}) @StringLength(max = 9) String text) {
    var range = Range.parse(text);
    assertThat(range.flatMap(read -> Range.parse(read.text()))).isEqualTo(range);
  }
}
