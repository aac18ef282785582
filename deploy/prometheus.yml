# Prometheus's settings for one node. Add a target for each further node; never scrape through the proxy.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  - job_name: blackjack # the rules and the dashboard use this name
    authorization:
      credentials_file: /etc/blackjack-metrics-token
    static_configs:
      - targets: ["127.0.0.1:8000"]
