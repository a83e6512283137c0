package dev.lictor.store.move;

/** A move cannot go on until someone has done what the message says. */
final class Blocked extends RuntimeException {
  Blocked(String message) {
    super(message);
  }
}
