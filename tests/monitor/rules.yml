# For `promtool test rules`. Each case lists everything that fires.
rule_files: [../../deploy/observability/alerts.yml]
evaluation_interval: 5m
tests:
  - name: a healthy ARI
    interval: 5m
    input_series:
      - {series: 'ari_server_up{server="nats"}', values: 1x24}
      - {series: 'ari_troubles{kind="stalled"}', values: 0x24}
      - {series: 'ari_alerts_undelivered{channel="mail"}', values: 0 1 0x22}
      - {series: ari_quarantined_events, values: 3x24}
      - {series: 'ari_consumer_lag{consumer="loader"}', values: 40x24}
      - {series: ari_export_behind, values: 0x24}
      - {series: ari_export_age_seconds, values: 9000+300x24}
      - {series: 'ari_calls_total{budget="domain", outcome="ok"}', values: 0+20x24}
      - {series: 'ari_calls_total{budget="domain", outcome="trouble"}', values: 0+1x24}
      - {series: 'ari_work_items{state="abandoned"}', values: 2x24}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 2h, exp_samples: []}
  - name: everything wrong
    interval: 5m
    input_series:
      - {series: 'ari_server_up{server="nats"}', values: 0x300}
      - {series: 'ari_troubles{kind="stalled"}', values: 1x300}
      - {series: 'ari_alerts_undelivered{channel="mail"}', values: 1x300}
      - {series: ari_quarantined_events, values: 0+1x300}
      - {series: 'ari_consumer_lag{consumer="loader"}', values: 9000x300}
      - {series: ari_export_behind, values: 1x300}
      - {series: ari_export_age_seconds, values: 0+300x300}
      - {series: 'ari_calls_total{budget="domain", outcome="ok"}', values: 0+5x300}
      - {series: 'ari_calls_total{budget="domain", outcome="trouble"}', values: 0+1x300}
      - {series: 'ari_work_items{state="abandoned"}', values: 0+1x300}
      - {series: 'ari_budget_paused{budget="domain", cause="operator"}', values: 1x300}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 25h, exp_samples: [{value: 9}]}
  - name: no monitor
    interval: 5m
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{alertname="AriMonitorDown"}', value: 1}]
