# ARI on invented data, with its traces and dashboards: docker compose up --build
# The passwords are no secret, and every port is on loopback. See docs/reference/deployment.md.
name: ari

x-environment: &environment
  ARI_NATS_URL: nats://nats:4222
  ARI_NATS_USER: services
  ARI_NATS_PASSWORD: demo-services
  ARI_DATABASE_READ_URL: postgresql://ari_reader:demo-reader@postgres:5432/ari
  ARI_HEALTH_PORT: "8701"
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

x-ari: &ari
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]

# None depends on another: each waits for its servers.
x-service: &service
  <<: *ari
  environment: *environment
  volumes: [&settings "./deploy/k8s/overlays/demo/ari.toml:/etc/ari/ari.toml:ro"]
  stop_grace_period: 40s
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8701/readyz')"]
    start_period: 30s

services:
  quota:
    <<: *service
    command: [serve, quota]
  loader:
    <<: *service
    command: [serve, loader]
    environment:
      <<: *environment
      ARI_DATABASE_URL: postgresql://ari:demo-writer@postgres:5432/ari
  discovery:
    <<: *service
    command: [serve, discovery]
    environment: &with-key
      <<: *environment
      ARI_DOMAIN_API_KEY: demo-sandbox-key
  processor:
    <<: *service
    command: [serve, processor]
    environment: *with-key
  enricher:
    <<: *service
    command: [serve, enricher]
  permits:
    <<: *service
    command: [serve, permits]
  exporter:
    <<: *service
    command: [serve, exporter]
    environment:
      <<: *environment
      ARI_EXPORT_DIR: /export
      ARI_SITE_DIR: /export/site
    volumes: [*settings, "export:/export"]
  monitor:
    <<: *service
    command: [serve, monitor]
    environment:
      <<: *environment
      ARI_MONITOR_HOST: 0.0.0.0
    ports: ["127.0.0.1:8700:8700"]

  sandbox:
    <<: *ari
    command: [sandbox, --host, 0.0.0.0, --port, "8800", --agents, "4"]

  export:
    image: nginx:1.30-alpine
    command: [nginx, -e, stderr, -c, /etc/export/nginx.conf]
    restart: unless-stopped
    depends_on: [exporter] # A new volume takes its owner from the first image to mount it.
    volumes:
      - ./deploy/k8s/base/nginx.conf:/etc/export/nginx.conf:ro
      - export:/export:ro
    ports: ["127.0.0.1:8080:8080"]

  nats:
    image: nats:2.15-alpine
    command: [nats-server, --config, /etc/nats/nats.conf]
    restart: unless-stopped
    environment:
      OPERATOR_PASSWORD: demo-operator
      SERVICES_PASSWORD: demo-services
      ADMIN_PASSWORD: demo-admin
    volumes:
      - ./deploy/k8s/nats/nats.conf:/etc/nats/nats.conf:ro
      - nats:/data
    ports: ["127.0.0.1:4222:4222"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: demo-superuser
      WRITER_PASSWORD: demo-writer
      READER_PASSWORD: demo-reader
    volumes:
      - ./deploy/k8s/postgres/roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
      - postgres:/var/lib/postgresql

  jaeger:
    image: jaegertracing/jaeger:2.20.0 # 2.21 drops the HTTP API that Grafana reads.
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    image: prom/prometheus:v3.13.3
    volumes:
      - ./deploy/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/observability/alerts.yml:/etc/prometheus/alerts.yml:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:13.3.1
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/ari.json
    volumes:
      - ./deploy/compose/datasources.yml:/etc/grafana/provisioning/datasources/ari.yml:ro
      - ./deploy/compose/dashboards.yml:/etc/grafana/provisioning/dashboards/ari.yml:ro
      - ./deploy/observability/dashboard.json:/etc/dashboards/ari.json:ro
    ports: ["127.0.0.1:3000:3000"]

volumes:
  export:
  nats:
  postgres:
