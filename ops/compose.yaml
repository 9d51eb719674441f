# One server on PostgreSQL. docs/operations.md says how to fill ops/.env, and then:
#   docker compose -f ops/compose.yaml up --build --detach
name: sagwan

services:
  server:
    build:
      context: ..
      dockerfile: ops/Dockerfile
    environment:
      SAGWAN_DB: postgresql://sagwan@postgres/sagwan
      # Not in the URL, where some characters would have to be escaped.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in ops/.env}
      SAGWAN_ADMIN_TOKEN: ${SAGWAN_ADMIN_TOKEN:?set it in ops/.env}
      SAGWAN_SECRET: ${SAGWAN_SECRET:?set it in ops/.env}
      SAGWAN_PROXIES: ${SAGWAN_PROXIES:-0}
      SAGWAN_ALLOW_ORIGIN: ${SAGWAN_ALLOW_ORIGIN:-}
    ports:
      # Loopback only: a proxy on this machine adds TLS.
      - 127.0.0.1:8700:8700
    volumes:
      - files:/data
    depends_on:
      postgres:
        condition: service_healthy
    # Connections, actors and projections each get up to 10 s.
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: sagwan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in ops/.env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the first start also runs a server that has only a Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sagwan]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  files:
  store:
