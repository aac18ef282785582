# Needs Compose 2.24 or newer. docs/operations.md has the settings.
# `docker compose up` serves on http://127.0.0.1:8000. The admin's password is in `docker compose logs api`.
x-service: &service
  build: .
  restart: unless-stopped
  volumes:
    - data:/data # the generated secret key
  environment:
    DATABASE_URL: ${DATABASE_URL:-postgres://blackjack@db:5432/blackjack}
    PGPASSWORD: ${POSTGRES_PASSWORD:-blackjack} # not in the URL, where some characters would need escaping
    SECRET_KEY: ${SECRET_KEY:-}
    ALLOWED_HOSTS: ${ALLOWED_HOSTS:-localhost}
    BLACKJACK_ADMIN_PASSWORD: ${BLACKJACK_ADMIN_PASSWORD:-}
  env_file: # any other setting
    - path: .env
      required: false

services:
  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: blackjack
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-blackjack} # reachable only from these services
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=blackjack]
      interval: 2s
      retries: 30

  api:
    <<: *service
    command: [serve, --host, 0.0.0.0, --workers, "2", --no-clock]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      db:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c # with no proxy, whatever http_proxy says
        - import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')
      interval: 5s
      start_period: 30s

  clock:
    <<: *service
    command: [clock]
    depends_on:
      api: # which migrates the database
        condition: service_healthy

volumes:
  data:
  postgres:
