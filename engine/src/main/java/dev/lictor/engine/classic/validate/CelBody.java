package dev.lictor.engine.classic.validate;

import dev.lictor.engine.celrule.AuditAnnotations;
import dev.lictor.engine.celrule.Checks;
import dev.lictor.engine.celrule.Expressions;
import dev.lictor.engine.celrule.Frame;
import dev.lictor.engine.celrule.MatchConditions;
import dev.lictor.engine.celrule.Parameters;
import dev.lictor.engine.celrule.PodView;
import dev.lictor.engine.classic.rule.Body;
import dev.lictor.engine.classic.rule.Site;
import dev.lictor.engine.result.Outcome;
import dev.lictor.engine.result.Reason;
import dev.lictor.engine.result.RuleException;
import dev.lictor.engine.result.Verdict;
import dev.lictor.engine.value.FieldPath;
import dev.lictor.engine.value.Value;
import dev.lictor.engine.variable.Scope;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code validate.cel}, under the rule's {@code celPreconditions}. */
final class CelBody implements Body {
  private static final Verdict UNMET =
      Verdict.of(Reason.PRECONDITIONS_NOT_MET, "cel preconditions not met");

  private final Value parameterKind;
  private final Parameters parameters;
  private final Expressions expressions;
  private final MatchConditions preconditions;
  private final Checks checks;
  private final AuditAnnotations annotations;
  private final PodView view;
  private final Verdict passed;

  CelBody(Site rule) {
    Site cel = rule.at("validate").at("cel");
    Site written = cel.at("expressions");
    String message = rule.spec().at("validate").at("message").text();
    this.parameterKind = cel.spec().at("paramKind");
    this.parameters =
        new Parameters(cel.spec().at("paramRef"), cel.path().key("paramRef"), cel.problems());
    this.expressions =
        Expressions.ofKubernetes(cel.problems())
            .withVariables(cel.spec().at("variables"), cel.path().key("variables"));
    this.preconditions =
        new MatchConditions(
            rule.spec().at("celPreconditions"), rule.path().key("celPreconditions"), expressions);
    this.checks =
        new Checks(
            written.spec(),
            written.path(),
            expressions,
            (index, text) -> message.isEmpty() ? Checks.quoting(index, text) : message);
    this.annotations =
        new AuditAnnotations(
            cel.spec().at("auditAnnotations"), cel.path().key("auditAnnotations"), expressions);
    this.view = PodView.atDepth(rule.wrapping());
    this.passed = Verdict.of(Reason.SATISFIED, "Validation rule '" + rule.rule() + "' passed.");
    Parameters.checkKind(parameterKind, cel.path().key("paramKind"), cel.problems());
    if (parameterKind.isNull() != cel.spec().at("paramRef").isNull()) {
      cel.error("paramKind and paramRef need each other");
    }
    if (written.spec().list().isEmpty()) {
      written.error("validate.cel needs at least one expression");
    }
    if (expressions.reads().outside() || !parameterKind.isNull()) {
      rule.declarations().recordOutsideRead(cel.path());
    }
  }

  @Override
  public boolean readsRequest() {
    return expressions.reads().request();
  }

  @Override
  public Map<List<String>, FieldPath> fieldsRead() {
    // A rule for controllers repeats the one for Pods.
    return view.equals(PodView.WHOLE) ? expressions.fieldsRead() : Map.of();
  }

  @Override
  public Verdict run(Scope scope) {
    List<? extends Value> all = parameters.find(parameterKind, scope.context());
    Verdict verdict = all.isEmpty() ? passed : UNMET;
    for (Value each : all) {
      Frame frame = expressions.open(scope.context(), view, Map.of("params", each));
      try {
        if (preconditions.holdIn(frame)) {
          verdict =
              annotations.addedTo(
                  Objects.requireNonNullElse(checks.firstFailure(frame, false), passed), frame);
        }
      } catch (RuleException e) {
        if (e.reason() != Reason.EXPRESSION_FAILED) {
          throw e;
        }
        // Kyverno counts this as a failure, and policies lean on it for fields that are absent.
        verdict = Verdict.of(Reason.DENIED, String.valueOf(e.getMessage()));
      }
      if (verdict.outcome() == Outcome.FAIL) {
        break;
      }
    }
    return verdict;
  }
}
