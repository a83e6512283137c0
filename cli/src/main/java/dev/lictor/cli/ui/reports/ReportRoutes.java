package dev.lictor.cli.ui.reports;

import dev.lictor.cli.report.ReportedResult;
import dev.lictor.cli.ui.web.Parameters;
import dev.lictor.cli.ui.web.Refusal;
import dev.lictor.cli.ui.web.Response;
import dev.lictor.engine.value.ListValue;
import dev.lictor.engine.value.MapValue;
import dev.lictor.engine.value.Value;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The answers that come from a viewer's reports. */
public final class ReportRoutes {
  private static final int PAGE_SIZE = 50;
  private static final int CHART_SIZE = 8;
  private static final List<String> PARAMETERS =
      Stream.concat(Filter.PARAMETERS.stream(), Stream.of("by", "page", "within", "fresh"))
          .toList();

  // Two readings may be under way beside those that are kept.
  private final Readings readings =
      new Readings(Runtime.getRuntime().maxMemory() / 5, InstantSource.system());

  private record Selection(Reading reading, List<Row> rows) {
    MapValue summary() {
      return MapValue.of("reading", reading.describe()).with("counts", Counts.of(rows).toValue());
    }

    /** Only what a report names is looked up, so the dashboard is no door to the whole API. */
    List<Row> found() {
      if (rows.isEmpty()) {
        throw new Refusal(404, "No report that you may read has a result for this.");
      }
      return rows;
    }
  }

  public Response overview(Viewer viewer, Parameters given) {
    Selection selection = select(viewer, given, "all");
    MapValue answer = selection.summary();
    for (Grouping grouping : Grouping.values()) {
      List<Grouping.Group> all = grouping.of(selection.rows());
      List<Grouping.Group> violating =
          all.stream().filter(group -> group.counts().violations() > 0).toList();
      answer =
          answer.with(
              grouping.label(),
              MapValue.of("total", Value.of(all.size()))
                  .with("violating", Value.of(violating.size()))
                  .with(
                      "top",
                      ListValue.copyOf(
                          violating.stream()
                              .limit(CHART_SIZE)
                              .map(Grouping.Group::toValue)
                              .toList())));
    }
    return Response.json(answer);
  }

  public Response results(Viewer viewer, Parameters given) {
    String by = given.choice("by", Grouping.LABELS);
    int page = given.ordinal("page");
    Selection selection = select(viewer, given, "violations");
    MapValue items =
        by.isEmpty()
            ? page(selection.rows(), page, Row::toValue)
            : page(
                Grouping.valueOf(by.toUpperCase(Locale.ROOT)).of(selection.rows()),
                page,
                Grouping.Group::toValue);
    return Response.json(
        selection.summary().overlaidWith(items).with("choices", choices(selection.reading())));
  }

  /** A page past the end is the last, as the list may have shrunk since the link was made. */
  private static <T> MapValue page(List<T> all, int wanted, Function<T, MapValue> format) {
    int pages = Math.max(1, Math.ceilDiv(all.size(), PAGE_SIZE));
    int page = Math.min(wanted, pages);
    int from = (page - 1) * PAGE_SIZE;
    List<T> shown = all.subList(from, Math.min(from + PAGE_SIZE, all.size()));
    return MapValue.of("total", Value.of(all.size()))
        .with("page", Value.of(page))
        .with("pages", Value.of(pages))
        .with("from", Value.of(from + 1L))
        .with("items", ListValue.copyOf(shown.stream().map(format).toList()));
  }

  private static MapValue choices(Reading reading) {
    return MapValue.of("namespace", ListValue.ofTexts(reading.namespaces()))
        .with("policy", ListValue.ofTexts(reading.policies()));
  }

  public Response csv(Viewer viewer, Parameters given) {
    List<Row> rows = select(viewer, given, "violations").rows();
    return new Response(200, "text/csv; charset=utf-8", out -> Csv.write(rows, out));
  }

  public Response policy(Viewer viewer, Parameters given) {
    require(given, "policy");
    Selection selection = select(viewer, given, "all");
    return Response.json(
        selection.summary().with("definition", Lookups.policies(viewer.api(), selection.found())));
  }

  public Response resource(Viewer viewer, Parameters given) {
    List.of("namespace", "kind", "name").forEach(name -> require(given, name));
    Selection selection = select(viewer, given, "all");
    ReportedResult first = selection.found().getFirst().result();
    return Response.json(
        selection
            .summary()
            .with("manifest", Lookups.resource(viewer.api(), first))
            .with("namespace", Lookups.namespaceOf(viewer.api(), first))
            .overlaidWith(page(selection.rows(), given.ordinal("page"), Row::toValue)));
  }

  private static void require(Parameters given, String name) {
    if (given.text(name).isEmpty()) {
      throw new Refusal(400, "The address lacks \"" + name + "\".");
    }
  }

  private Selection select(Viewer viewer, Parameters given, String defaultResult) {
    given.refuseAllBut(PARAMETERS);
    Filter filter = new Filter(given, defaultResult);
    boolean fresh = !given.choice("fresh", List.of("true")).isEmpty();
    Reading reading = readings.of(viewer.within(given.text("within")), fresh);
    return new Selection(reading, reading.rows().stream().filter(filter).toList());
  }
}
