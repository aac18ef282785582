# Alert rules for Prometheus. `promtool test rules deploy/alerts.test.yml` tests them.
# All nodes read the same gauges from the database, so `max` and `min` make one alert of them.
groups:
  - name: blackjack
    rules:
      - alert: BlackjackNodeDown
        expr: up{job="blackjack"} == 0 or absent(up{job="blackjack"})
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot read a node's metrics. See `journalctl -u blackjack`.

      - alert: BlackjackDatabaseDown
        expr: blackjack_database_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The database of {{ $labels.instance }} is away, read-only or without its standby.

      - alert: BlackjackClockLate
        expr: max(blackjack_clock_lag_seconds) > 10
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The clock is stopped or behind, so turns do not end or webhooks are not sent.

      # Prometheus renames our label `job` to `exported_job`. The audit may run for long, and has a rule of its own.
      - alert: BlackjackJobFailing
        expr: time() - max by (exported_job) (blackjack_job_last_success_seconds{exported_job!="audit"}) > 300
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: The job {{ $labels.exported_job }} has not succeeded for five minutes. See the log.

      - alert: BlackjackBooksUnsound
        expr: min(blackjack_audit_sound) == 0
        labels:
          severity: critical
        annotations:
          summary: The audit found faults. The admin's report lists them.

      - alert: BlackjackAuditOld
        expr: time() - max(blackjack_audit_last_seconds) > 26 * 3600
        for: 4h
        labels:
          severity: warning
        annotations:
          summary: The daily audit is overdue. Run `blackjack audit` to see why.

      - alert: BlackjackBackupOld
        expr: time() - max(blackjack_backup_last_seconds) > 26 * 3600
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: The daily backup is overdue. See `journalctl -u blackjack-backup`.

      - alert: BlackjackWebhooksWaiting
        expr: max(blackjack_webhook_oldest_seconds) > 900
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A webhook is undelivered after 15 minutes. See the failed deliveries in the admin.

      - alert: BlackjackRequestsFailing
        expr: |
          sum(rate(blackjack_request_seconds_count{status=~"5.."}[5m]))
            / sum(rate(blackjack_request_seconds_count[5m])) > 0.05
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Over 5% of requests fail.

      - alert: BlackjackMovesWaiting
        expr: histogram_quantile(0.99, sum by (le) (rate(blackjack_wait_seconds_bucket{lane="moves"}[5m]))) > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Moves wait over half a second for a thread. Add workers, or look at the database.
