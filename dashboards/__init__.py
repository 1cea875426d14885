"""The web page, and the files for Prometheus and Grafana."""
