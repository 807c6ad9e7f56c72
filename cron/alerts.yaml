# Prometheus rules for `weekly-checkup --format prometheus`.
groups:
  - name: hermes-lean
    rules:
      - alert: HermesCheckupLate
        expr: time() - hermes_lean_last_run_timestamp_seconds > 8 * 86400
        labels: {severity: warning}
        annotations: {summary: "The checkup of {{ $labels.profile }} has not run for eight days"}
      - alert: HermesCheckupMissing
        expr: absent(hermes_lean_last_run_timestamp_seconds)
        for: 1d
        labels: {severity: warning}
        annotations: {summary: No checkup reports any more}
      - alert: HermesCheckupIncomplete
        expr: hermes_lean_gaps > 0
        labels: {severity: warning}
        annotations: {summary: "Something in {{ $labels.profile }} could not be checked"}
      - alert: HermesError
        expr: hermes_lean_findings{severity="error"} > 0
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.rule }} in {{ $labels.profile }}"}
      - alert: HermesWarning
        expr: hermes_lean_findings{severity="warning"} > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.rule }} in {{ $labels.profile }}"}
