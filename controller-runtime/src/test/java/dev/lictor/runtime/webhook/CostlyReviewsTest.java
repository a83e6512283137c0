package dev.lictor.runtime.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lictor.runtime.webhook.CostlyReviews.Flow;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class CostlyReviewsTest {
  private static final Flow SHOP = new Flow("/validate", "shop", "Pod");
  private static final Flow BANK = new Flow("/validate", "bank", "Pod");

  private final CostlyReviews costly = new CostlyReviews(2, new WaitingLine(() -> 0));

  @Test
  void aCostlyFlowIsRefusedOnceItFillsTheProcessors() {
    with(1, () -> assertBegins(SHOP));
    with(2, () -> assertRefused(SHOP));
    assertBegins(SHOP);
  }

  @Test
  void otherFlowsGoOnUntilThereIsACrowd() {
    with(7, () -> assertBegins(BANK));
    with(8, () -> assertRefused(BANK));
  }

  @Test
  void aWaitingReviewBeginsWhenThereIsRoom() throws Exception {
    var begun = new CompletableFuture<Boolean>();
    Thread waiter =
        Thread.ofVirtual()
            .unstarted(
                () -> {
                  costly.awaitTurn(SHOP, Duration.ofMinutes(1));
                  begun.complete(true);
                });
    with(
        2,
        () -> {
          waiter.start();
          while (waiter.isAlive() && waiter.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
          }
          assertThat(begun).isNotDone();
        });
    assertThat(begun.get(1, TimeUnit.MINUTES)).isTrue();
  }

  private void with(int paused, Runnable check) {
    if (paused == 0) {
      check.run();
    } else {
      costly.whilePaused(SHOP, () -> with(paused - 1, check));
    }
  }

  private void assertBegins(Flow flow) {
    assertThatCode(() -> costly.awaitTurn(flow, Duration.ZERO)).doesNotThrowAnyException();
  }

  private void assertRefused(Flow flow) {
    assertThatThrownBy(() -> costly.awaitTurn(flow, Duration.ZERO))
        .isInstanceOf(RefusedReviewException.class);
  }
}
