# The cluster on one machine. It has no default password: docs/deployment.md shows how to write `.env`.
name: ktrans

x-service: &service
  image: ktrans-cpu:0.1.0
  build: { context: .., dockerfile: deploy/cpu.Dockerfile }
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 40s
  volumes: [/tmp, /data]
  healthcheck:
    test: [CMD, python, -m, ktrans.rpc.probe, "127.0.0.1:50050"]
    interval: 15s
    start_period: 5m

x-settings: &settings
  KTRANS_SECRET: ${KTRANS_SECRET:?set it in deploy/.env}
  KTRANS_TRANSLATORS: ${KTRANS_TRANSLATORS:-[]}

x-keys: &keys
  AWS_ACCESS_KEY_ID: ktrans
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in deploy/.env}

x-store: &store
  <<: [*settings, *keys]
  KTRANS_BUCKET: s3://ktrans
  AWS_ENDPOINT: http://s3:8333
  AWS_ALLOW_HTTP: "true"

x-models: &models
  KTRANS_CACHE: /models/cache
  KTRANS_PRELOAD: ${KTRANS_PRELOAD:-["en:zh", "zh:en"]}

services:
  gateway:
    <<: *service
    command: [serve, gateway, "--listen=0.0.0.0:8080", "--metrics=0.0.0.0:9100"]
    ports: ["127.0.0.1:8080:8080"]
    environment:
      KTRANS_ORCHESTRATOR: orchestrator:50051
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8080/')"]
      interval: 15s
      start_period: 1m
    depends_on: [orchestrator]

  orchestrator:
    <<: *service
    command: [serve, orchestrator, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=127.0.0.1:50050"]
    ports: ["127.0.0.1:50051:50051"]
    environment:
      <<: *store
      KTRANS_DATABASE: postgresql://ktrans:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/ktrans
      KTRANS_KEYFRAMES: keyframes:50051
      KTRANS_OCR: ocr:50051
      KTRANS_TRANSLATION: translation:50051
      KTRANS_STYLE: style:50051
      KTRANS_FUSION: fusion:50051
    depends_on:
      postgres: { condition: service_healthy }
      s3: { condition: service_started }

  keyframes:
    <<: *service
    command: [serve, keyframes, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=127.0.0.1:50050"]
    environment: *store

  ocr:
    <<: *service
    command: [serve, ocr, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=127.0.0.1:50050"]
    environment: *settings

  translation:
    <<: *service
    command: [serve, translation, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=127.0.0.1:50050"]
    environment:
      <<: [*store, *models]
      HF_HUB_OFFLINE: "1"
      KTRANS_LLM_KEY: ${KTRANS_LLM_KEY:-}
    volumes: [/tmp, /data, "models:/models:ro"]
    depends_on:
      models: { condition: service_completed_successfully }

  style:
    <<: *service
    command: [serve, style, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=127.0.0.1:50050"]
    environment: *settings

  fusion:
    <<: *service
    command: [serve, fusion, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=127.0.0.1:50050"]
    environment: *store

  models:
    <<: *service
    command: [fetch]
    restart: "no"
    healthcheck: { disable: true }
    environment: *models
    volumes: [/tmp, "models:/models"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: ktrans
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ktrans]
      interval: 5s

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only the S3 port asks for keys, so the others stay on loopback.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment: *keys
    volumes: ["s3:/data"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  models:
  postgres:
  s3:
  prometheus:
  grafana:
