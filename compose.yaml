# rolecast on PostgreSQL, with its monitoring. docs/operations.md says what to put in .env first.
name: rolecast

services:
  rolecast:
    build: .
    restart: unless-stopped
    init: true # Reaps what eval commands leave behind.
    stop_grace_period: 11m # Open calls get ten minutes, and then their traces are written.
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      DATABASE_URL: postgresql://rolecast:${POSTGRES_PASSWORD:?set it in .env}@postgres/rolecast
      ROLECAST_KEYS: ${ROLECAST_KEYS:?set it in .env}
      ROLECAST_ADMIN_KEYS: ${ROLECAST_ADMIN_KEYS:?set it in .env}
      OPENAI_API_KEY: ${OPENAI_API_KEY:?set it in .env}
    ports: ["127.0.0.1:4100:4100"]
    volumes:
      # The folder, because an editor replaces the file, and a mounted file would stay the old one.
      - ./deploy/rolecast:/etc/rolecast:ro
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rolecast
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      # Over TCP, because the image first runs a temporary server that has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rolecast]
      interval: 5s
      start_period: 60s
    volumes:
      - postgres:/var/lib/postgresql/data

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./dashboards/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  alertmanager:
    image: prom/alertmanager:v0.28.1
    restart: unless-stopped
    ports: ["127.0.0.1:9093:9093"]
    volumes:
      - ./dashboards/alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro
      - alertmanager:/alertmanager

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/datasources.yml:/etc/grafana/provisioning/datasources/rolecast.yml:ro
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/rolecast.yml:ro
      - ./dashboards/grafana.json:/etc/grafana/dashboards/rolecast.json:ro
      - grafana:/var/lib/grafana

volumes:
  postgres:
  prometheus:
  alertmanager:
  grafana:
