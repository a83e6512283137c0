package dev.lictor.store.api;

import dev.lictor.engine.value.MapValue;
import dev.lictor.store.database.Database;
import dev.lictor.store.database.ReportReader;
import dev.lictor.store.database.ReportWriter;
import dev.lictor.store.database.Revisions;
import dev.lictor.store.database.Stage;
import dev.lictor.store.database.Trend;
import dev.lictor.store.http.Call;
import dev.lictor.store.http.Reply;
import dev.lictor.store.model.Key;
import dev.lictor.store.model.Refusal;
import dev.lictor.store.model.ReportApi;
import dev.lictor.store.model.ReportKind;
import dev.lictor.store.model.Selection;
import dev.lictor.store.model.Selectors;
import java.time.InstantSource;
import java.util.List;

/** Finds what a request is for, checks that its caller may, and hands it on. */
public final class Router {
  private final Documents documents;
  private final Authorization authorization;
  private final Revisions revisions;
  private final Reads reads;
  private final Watches watches;
  private final Writes writes;
  private final Deletions deletions;
  private final TrendResource trend;

  /** Takes the APIs that are meant to be served; one that is leaving is answered too. */
  public Router(
      List<ReportApi> advertised,
      Database database,
      Revisions revisions,
      Authorization authorization,
      Namespaces namespaces,
      Watches watches,
      InstantSource clock) {
    ReportReader reader = new ReportReader(database);
    ReportWriter writer = new ReportWriter(database, revisions::wake);
    this.documents = new Documents(advertised);
    this.authorization = authorization;
    this.revisions = revisions;
    this.reads = new Reads(reader, revisions);
    this.watches = watches;
    this.writes = new Writes(reader, writer, namespaces, clock);
    this.deletions = new Deletions(reader, writer, revisions, clock);
    this.trend = new TrendResource(new Trend(database));
  }

  public void answer(Call call, Reply reply) {
    List<String> path = call.path();
    // These need no database, so that an outage does not fail every client's discovery.
    if (path.size() <= 3 || !path.getFirst().equals("apis")) {
      MapValue document = documents.at(String.join("/", path));
      if (!call.method().equals("GET")) {
        throw Target.notAllowed(call);
      }
      reply.send(200, document);
      return;
    }
    Target target = Target.of(path);
    String verb = target.verbOf(call);
    if (TrendResource.isAt(target)) {
      authorization.require(call.caller(), verb, target, target.name());
      revisions.requireUp();
      trend.answer(call, verb, target.name(), reply);
    } else {
      answerForReports(call, verb, target, reply);
    }
  }

  private void answerForReports(Call call, String verb, Target target, Reply reply) {
    ReportKind kind = kindOf(target, verb);
    Key key = new Key(kind, target.namespace(), target.name());
    Selection selection =
        new Selection(
            kind,
            target.namespace(),
            Selectors.labels(call.parameter("labelSelector")),
            Selectors.fields(call.parameter("fieldSelector")));
    boolean lists = verb.equals("list") || verb.equals("watch");
    authorization.require(call.caller(), verb, target, lists ? selection.onlyName() : key.name());
    View view = View.of(kind, call.accept(), call.parameter("includeObject"));
    revisions.requireUp();
    if (revisions.latest().stageOf(kind.group()) == Stage.AWAY) {
      throw Refusal.unavailable("the report store does not hold the reports of " + kind.group());
    }
    switch (verb) {
      case "get" -> reads.get(key, view, reply);
      case "list" -> reads.list(call, selection, view, reply);
      case "watch" -> watches.watch(call, selection, view, reply);
      case "create" -> reply.send(201, view.one(writes.create(call, key, reply)));
      case "update" -> reply.send(200, view.one(writes.update(call, key, reply)));
      case "patch" -> reply.send(200, view.one(writes.patch(call, key, reply)));
      case "delete" -> deletions.delete(call, key, view, reply);
      default -> deletions.deleteAll(call, selection, reply);
    }
  }

  private static ReportKind kindOf(Target target, String verb) {
    boolean anyNamespace = verb.equals("list") || verb.equals("watch");
    return ReportApi.ALL.stream()
        .filter(api -> api.group().equals(target.group()) && api.version().equals(target.version()))
        .flatMap(api -> api.kinds().stream())
        .filter(kind -> kind.plural().equals(target.resource()))
        .filter(
            kind ->
                target.namespace().isEmpty()
                    ? !kind.isNamespaced() || anyNamespace
                    : kind.isNamespaced())
        .findFirst()
        .orElseThrow(Refusal::noSuchPath);
  }
}
