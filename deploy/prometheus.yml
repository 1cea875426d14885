# dashboards/prometheus.yml, with the names of compose.yaml's services.
global:
  scrape_interval: 15s
  evaluation_interval: 30s
rule_files: [alerts.yml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]
scrape_configs:
  - job_name: rolecast
    static_configs:
      - targets: ["rolecast:4100"]
