# Each case lists all that fires, so it also shows that the other rules stay quiet. Time starts at Unix time 0.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a node stops answering
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x9
      - series: 'up{job="blackjack", instance="b"}'
        values: 1 1 0 1 1 0 0 0
    promql_expr_test:
      - expr: &firing count by (alertname, instance, exported_job) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="BlackjackNodeDown", instance="b"}', value: 1 }

  - name: no node is scraped
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="BlackjackNodeDown"}', value: 1 }

  - name: the database fails over, and later stays away
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x9
      - series: 'blackjack_database_up{instance="a"}'
        values: 1 0 1 1 0 0 0
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="BlackjackDatabaseDown", instance="a"}', value: 1 }

  - name: the clock falls behind, as two nodes report
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x9
      - series: 'blackjack_clock_lag_seconds{instance="a"}'
        values: 2 2 2 2 60+60x5
      - series: 'blackjack_clock_lag_seconds{instance="b"}'
        values: 2 2 2 2 60+60x5
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="BlackjackClockLate"}', value: 1 }

  - name: one job fails, while another idles and the audit runs for long
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x20
      - series: 'blackjack_job_last_success_seconds{exported_job="webhooks"}'
        values: 0x20
      - series: 'blackjack_job_last_success_seconds{exported_job="grading"}'
        values: -120+60x20
      - series: 'blackjack_job_last_success_seconds{exported_job="audit"}'
        values: 0x20
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="BlackjackJobFailing", exported_job="webhooks"}', value: 1 }

  - name: the audit finds a fault
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x9
      - series: 'blackjack_audit_sound'
        values: 1 1 0
    promql_expr_test:
      - expr: *firing
        eval_time: 1m
        exp_samples: []
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="BlackjackBooksUnsound"}', value: 1 }

  - name: no audit and no backup follow the first
    interval: 5m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x400
      - series: 'blackjack_audit_last_seconds'
        values: 1x400
      - series: 'blackjack_backup_last_seconds'
        values: 1x400
    promql_expr_test:
      - expr: *firing
        eval_time: 25h
        exp_samples: []
      - expr: *firing
        eval_time: 28h
        exp_samples:
          - { labels: '{alertname="BlackjackBackupOld"}', value: 1 }
      - expr: *firing
        eval_time: 31h
        exp_samples:
          - { labels: '{alertname="BlackjackAuditOld"}', value: 1 }
          - { labels: '{alertname="BlackjackBackupOld"}', value: 1 }

  - name: a webhook stays undelivered
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x30
      - series: 'blackjack_webhook_oldest_seconds'
        values: 0+60x30
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples: []
      - expr: *firing
        eval_time: 22m
        exp_samples:
          - { labels: '{alertname="BlackjackWebhooksWaiting"}', value: 1 }

  - name: failures rise from 1% to 10%, while refusals do not count
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x40
      - series: 'blackjack_request_seconds_count{status="200"}'
        values: 0+50x40
      - series: 'blackjack_request_seconds_count{status="409"}'
        values: 0+40x40
      - series: 'blackjack_request_seconds_count{status="503"}'
        values: 0+1x19 29+10x20
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples: []
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="BlackjackRequestsFailing"}', value: 1 }

  - name: moves begin to wait for a thread
    interval: 1m
    input_series:
      - series: 'up{job="blackjack", instance="a"}'
        values: 1x40
      - series: 'blackjack_wait_seconds_bucket{lane="moves", le="0.1"}'
        values: 0+100x19 1900x20
      - series: 'blackjack_wait_seconds_bucket{lane="moves", le="1.0"}'
        values: 0+100x40
      - series: 'blackjack_wait_seconds_bucket{lane="moves", le="+Inf"}'
        values: 0+100x40
    promql_expr_test:
      - expr: *firing
        eval_time: 19m
        exp_samples: []
      - expr: *firing
        eval_time: 38m
        exp_samples:
          - { labels: '{alertname="BlackjackMovesWaiting"}', value: 1 }
