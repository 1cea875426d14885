apiVersion: 1
providers:
  - name: rolecast
    type: file
    options: {path: /etc/grafana/dashboards}
