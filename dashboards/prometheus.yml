# prometheus --config.file=dashboards/prometheus.yml --web.listen-address=127.0.0.1:9090
global:
  scrape_interval: 15s
  evaluation_interval: 30s
rule_files: [alerts.yml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]
scrape_configs:
  - job_name: rolecast
    static_configs:
      # List each gateway, not a load balancer in front of them: each has its own counters.
      - targets: ["127.0.0.1:4100"]
