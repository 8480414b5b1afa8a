# docs/reference/monitoring.md says what to do about each. Every replica of monitor reports the same
# figures, hence `max`.
groups:
  - name: ari
    rules:
      - alert: AriMonitorDown
        expr: absent(ari_server_up)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: monitor cannot be scraped, so ARI's own alerts may be silent too.
      - alert: AriServerDown
        expr: max by (server) (ari_server_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "monitor cannot reach {{ $labels.server }}."
      - alert: AriTrouble
        expr: max by (kind) (ari_troubles) > 0
        labels: {severity: critical}
        annotations:
          summary: "ARI reports {{ $labels.kind }}. Its dashboard has the details."
      - alert: AriAlertsUndelivered
        expr: max by (channel) (ari_alerts_undelivered) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "ARI's own alerts are not getting through by {{ $labels.channel }}."
      - alert: AriEventsQuarantined
        expr: max(delta(ari_quarantined_events[1d])) > 0
        labels: {severity: warning}
        annotations:
          summary: Events of the log could not be applied to the tables.
      - alert: AriConsumerLagging
        expr: max by (consumer) (ari_consumer_lag) > 5000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer }} is {{ $value }} messages behind."
      - alert: AriExportStale
        expr: max(ari_export_behind) == 1 and min(ari_export_age_seconds) > 3600
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The directory has changed, and the export has not followed.
      - alert: AriCallsFailing
        expr: |
          sum by (budget) (max by (budget, kind, outcome) (
            increase(ari_calls_total{outcome=~"trouble|lost"}[1d])
          )) > 0.1 * clamp_min(sum by (budget) (max by (budget, kind, outcome) (
            increase(ari_calls_total[1d])
          )), 20)
        labels: {severity: warning}
        annotations:
          summary: "Over 10% of the last day's calls on {{ $labels.budget }} went wrong."
      - alert: AriWorkAbandoned
        expr: max by (kind) (delta(ari_work_items{state="abandoned"}[1d])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Work of the kind {{ $labels.kind }} has run out of attempts."
      - alert: AriBudgetLeftPaused
        expr: max by (budget) (ari_budget_paused{cause="operator"}) == 1
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: "An operator paused {{ $labels.budget }} more than a day ago."
