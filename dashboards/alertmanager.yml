# prometheus-alertmanager --config.file=dashboards/alertmanager.yml --web.listen-address=127.0.0.1:9093 \
#   --storage.path=alertmanager-data --cluster.listen-address=
route:
  receiver: team
  group_by: [alertname, agent]
  group_wait: 30s
  repeat_interval: 4h
  routes:
    - matchers: ['severity="info"']
      repeat_interval: 1d
receivers:
  - name: team
    webhook_configs:
      # Replace it with your own receiver.
      - url: http://127.0.0.1:5001/alerts
