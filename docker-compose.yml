# Needs Compose 2.24 or newer. docs/configuration.md has the settings.
# `docker compose up` serves on http://127.0.0.1:8000.
# `docker compose exec api cat /data/admin_password` shows the admin's first password.
x-service: &service
  build: .
  restart: unless-stopped
  volumes:
    - data:/data # the generated secret key, and the admin's first password
    - socket:/var/run/postgresql
  environment:
    DATABASE_URL: ${DATABASE_URL:-postgres://blackjack@/blackjack?host=/var/run/postgresql}
    PGPASSWORD: ${POSTGRES_PASSWORD:-} # for a DATABASE_URL of your own, in which some characters would need escaping
    SECRET_KEY: ${SECRET_KEY:-}
    ALLOWED_HOSTS: ${ALLOWED_HOSTS:-localhost}
    BLACKJACK_ADMIN_PASSWORD: ${BLACKJACK_ADMIN_PASSWORD:-}
    BLACKJACK_PRINT_ADMIN_PASSWORD: "off"
  env_file: # any other setting
    - path: .env
      required: false

services:
  db:
    image: postgres:17
    restart: unless-stopped
    # The services come in by the socket, which needs no password. Without POSTGRES_PASSWORD nothing else can come in:
    # Postgres stays off the network, and a new database gets a random password, since the image insists on one.
    entrypoint:
      - sh
      - -c
      - |
        if [ -z "$$POSTGRES_PASSWORD" ]; then
          export POSTGRES_PASSWORD="$$(head -c 24 /dev/urandom | base64)"
          set -- "$$@" -c listen_addresses=127.0.0.1
        fi
        exec docker-entrypoint.sh "$$@"
      - sh
    command: [postgres]
    environment:
      POSTGRES_USER: blackjack
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
      - socket:/var/run/postgresql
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
  socket:
