# `docker compose up` serves http://127.0.0.1:8080. For HTTPS and other settings, see .env.example.
# `docker compose down -v` destroys the database, with its witness keys and moderation log.

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-role: &role
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  environment: &settings
    ORBVIEW_HOST: 0.0.0.0
    ORBVIEW_PORT: ${ORBVIEW_PORT:-8080}
    ORBVIEW_DATA_DIR: /data
    ORBVIEW_DATABASE_URL: postgresql://orbview:${POSTGRES_PASSWORD:-orbview}@postgres:5432/orbview
    ORBVIEW_REDIS_URL: redis://redis:6379/0
    ORBVIEW_PUBLIC_URL: ${ORBVIEW_PUBLIC_URL:-${DOMAIN:+https://${DOMAIN}}}
    # Docker gives Caddy an address from one of these ranges.
    ORBVIEW_TRUSTED_PROXIES: ${ORBVIEW_TRUSTED_PROXIES:-${DOMAIN:+10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fd00::/8}}
    ORBVIEW_MANIFEST_DIR: "" # only `serve` has the folder, and shares it through the database
    # An empty setting takes its default.
    ORBVIEW_NAME: ${ORBVIEW_NAME:-}
    ORBVIEW_CONTACT: ${ORBVIEW_CONTACT:-}
    ORBVIEW_TERMS_URL: ${ORBVIEW_TERMS_URL:-}
    ORBVIEW_PRIVACY_URL: ${ORBVIEW_PRIVACY_URL:-}
    ORBVIEW_RELAY_URL: ${ORBVIEW_RELAY_URL:-}
    ORBVIEW_PLC_URL: ${ORBVIEW_PLC_URL:-}
    ORBVIEW_APPVIEW_URL: ${ORBVIEW_APPVIEW_URL:-}
    ORBVIEW_HANDLE_RESOLVER_URL: ${ORBVIEW_HANDLE_RESOLVER_URL:-}
    ORBVIEW_JETSTREAM_URLS: ${ORBVIEW_JETSTREAM_URLS:-}
    ORBVIEW_ALLOW_PRIVATE_HOSTS: ${ORBVIEW_ALLOW_PRIVATE_HOSTS:-}
    ORBVIEW_RECONCILE_SECONDS: ${ORBVIEW_RECONCILE_SECONDS:-}
    ORBVIEW_IDLE_SECONDS: ${ORBVIEW_IDLE_SECONDS:-}
    ORBVIEW_RATE_LIMIT: ${ORBVIEW_RATE_LIMIT:-}
    ORBVIEW_SITES: ${ORBVIEW_SITES:-}
    ORBVIEW_VERIFY_WORKERS: ${ORBVIEW_VERIFY_WORKERS:-}
    ORBVIEW_TRUSTED_WITNESSES: ${ORBVIEW_TRUSTED_WITNESSES:-}
    ORBVIEW_WEBHOOK_URL: ${ORBVIEW_WEBHOOK_URL:-}

x-timing: &timing
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 30s

x-heartbeat: &heartbeat
  <<: *timing
  test: [CMD-SHELL, "find /tmp/heartbeat -mmin -1 | grep -q ."]

services:
  postgres:
    <<: *service
    image: postgres:17-alpine
    shm_size: 128mb
    environment:
      POSTGRES_USER: orbview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-orbview}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *timing
      interval: 3s
      # Over TCP, which the image keeps closed until it has created the database.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, orbview]

  redis:
    <<: *service
    image: redis:8-alpine
    # It holds nothing that matters, so it saves nothing.
    command: [redis-server, --save, "", --maxmemory, 64mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      <<: *timing
      interval: 3s
      test: [CMD, redis-cli, -p, "6379", ping]

  migrate:
    <<: *role
    command: [orbview, migrate]
    restart: "no"
    volumes: ["data:/data"] # for the public keys that an older release kept there
    depends_on:
      postgres: { condition: service_healthy }

  serve:
    <<: *role
    command: [orbview, serve]
    environment:
      <<: *settings
      ORBVIEW_MANIFEST_DIR: /manifests
    volumes:
      - data:/data # the witness's secret key
      - type: bind
        source: ${ORBVIEW_MANIFEST_DIR:-./deploy/manifests}
        target: /manifests
        read_only: true
    ports: ["${BIND:-127.0.0.1}:${ORBVIEW_PORT:-8080}:${ORBVIEW_PORT:-8080}"]
    healthcheck:
      <<: *timing
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:${ORBVIEW_PORT:-8080}/healthz')

  ingest:
    <<: *role
    command: [orbview, ingest, --heartbeat, /tmp/heartbeat]
    healthcheck: *heartbeat

  verify:
    <<: *role
    command: [orbview, verify, --heartbeat, /tmp/heartbeat]
    healthcheck: *heartbeat

  caddy:
    <<: *service
    image: caddy:2-alpine
    profiles: [https]
    environment:
      DOMAIN: ${DOMAIN:-localhost}
      UPSTREAM: serve:${ORBVIEW_PORT:-8080}
    networks: [caddy, default]
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    depends_on:
      serve: { condition: service_healthy }
    healthcheck:
      <<: *timing
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]

networks:
  # Only Caddy is on it, so it is made only for HTTPS. Without IPv6 here, Docker would relay every
  # IPv6 visitor from one address. The name sorts before `default`, so the ports are published here.
  caddy:
    enable_ipv6: ${IPV6:-true}
    ipam:
      config:
        - subnet: fd6f:7262:5e3a::/64 # Docker before 27 picks none by itself

volumes:
  caddy:
  data:
  postgres:
