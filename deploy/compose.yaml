# Two instances and PostgreSQL, on the ports that nginx.conf expects. docs/deploying.md has the steps.
name: sidelight

x-instance: &instance
  build: ..
  restart: unless-stopped
  init: true
  # limits.drain_seconds, and time to stop.
  stop_grace_period: 45s
  # Also the keys of model APIs, and whatever else sidelight.toml names.
  env_file: .env
  environment:
    SIDELIGHT_CONFIG: /etc/sidelight/sidelight.toml
    SIDELIGHT_DATABASE_URL: postgres://sidelight:${POSTGRES_PASSWORD:?set it in .env}@postgres/sidelight
    SIDELIGHT_SECRET_KEY: ${SIDELIGHT_SECRET_KEY:?set it in .env}
    SIDELIGHT_TOKEN: ${SIDELIGHT_TOKEN:?set it in .env}
    SIDELIGHT_LOG_FORMAT: json
  configs:
    - source: sidelight
      target: /etc/sidelight/sidelight.toml
  volumes:
    # Shared, so that a coding agent finds its files and its sessions on either instance.
    - home:/home/sidelight
  depends_on:
    postgres:
      condition: service_healthy

services:
  one:
    <<: *instance
    ports: ["127.0.0.1:7410:7410"]
  two:
    <<: *instance
    ports: ["127.0.0.1:7411:7410"]
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: sidelight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "sidelight"]
      interval: 3s
      retries: 20

configs:
  sidelight:
    file: sidelight.toml

volumes:
  postgres:
  home:
