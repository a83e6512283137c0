package dev.lictor.cloudarmor.rules;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A block of addresses, as an interval of one line on which IPv6 follows IPv4.
 *
 * @param text the one spelling that all spellings of the block share
 * @param end the first position after the block
 */
public record Range(String text, BigInteger start, BigInteger end) implements Comparable<Range> {
  private static final BigInteger IPV6_START = BigInteger.ONE.shiftLeft(32);
  private static final Pattern SHAPE = Pattern.compile("([0-9a-fA-F:.]+)(?:/(\\d{1,3}))?");
  private static final Comparator<Range> ORDER =
      Comparator.comparing(Range::start).thenComparing(Range::end);

  public static final Range ALL =
      new Range("*", BigInteger.ZERO, IPV6_START.add(BigInteger.ONE.shiftLeft(128)));

  /** Reads an address, a CIDR block or {@code *}. */
  public static Optional<Range> parse(String text) {
    if (text.equals(ALL.text)) {
      return Optional.of(ALL);
    }
    var parts = SHAPE.matcher(text);
    if (!parts.matches() || !InetAddresses.isInetAddress(parts.group(1))) {
      return Optional.empty();
    }
    byte[] address = InetAddresses.forString(parts.group(1)).getAddress();
    int bits = address.length * 8;
    int prefix = parts.group(2) == null ? bits : Integer.parseInt(parts.group(2));
    boolean mappedIpv4 = bits == 32 && text.contains(":");
    return prefix > bits || mappedIpv4
        ? Optional.empty()
        : Optional.of(block(new BigInteger(1, address), bits, prefix));
  }

  /** Reads one address, and nothing wider. */
  public static Optional<Range> parseAddress(String text) {
    return parse(text).filter(range -> range.end.subtract(range.start).equals(BigInteger.ONE));
  }

  private static Range block(BigInteger address, int bits, int prefix) {
    var network = address.shiftRight(bits - prefix).shiftLeft(bits - prefix);
    var first =
        bits == 32
            ? InetAddresses.fromIPv4BigInteger(network)
            : InetAddresses.fromIPv6BigInteger(network);
    var start = bits == 32 ? network : network.add(IPV6_START);
    return new Range(
        InetAddresses.toAddrString(first) + "/" + prefix,
        start,
        start.add(BigInteger.ONE.shiftLeft(bits - prefix)));
  }

  @Override
  public int compareTo(Range other) {
    return ORDER.compare(this, other);
  }
}
