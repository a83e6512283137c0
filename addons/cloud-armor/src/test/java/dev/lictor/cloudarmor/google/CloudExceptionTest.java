package dev.lictor.cloudarmor.google;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpHeaders;
import com.google.api.client.http.HttpResponseException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class CloudExceptionTest {
  @ParameterizedTest
  @CsvSource({
    "429, 30, RATE_LIMITED, 30",
    "503, 999999, UNAVAILABLE, 3600",
    "502, soon, UNAVAILABLE, 0",
    "400, , REJECTED, 0"
  })
  void aReplyWithoutDetailsIsJudgedByItsStatusAndHeaders(
      int status, String retryAfter, CloudException.Kind kind, long seconds) {
    var reply =
        new HttpResponseException.Builder(status, "", new HttpHeaders().setRetryAfter(retryAfter));
    var failure = CloudException.of(new GoogleJsonResponseException(reply, null));

    assertThat(failure.kind()).isEqualTo(kind);
    assertThat(failure.retryAfter()).hasSeconds(seconds);
    assertThat(failure).hasMessageContaining(String.valueOf(status));
  }
}
