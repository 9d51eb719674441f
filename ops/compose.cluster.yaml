# Three nodes, on top of compose.yaml. docs/cluster.md says how to start them.
x-node: &node
  extends:
    file: compose.yaml
    service: server
  environment:
    SAGWAN_NATS: nats://sagwan:${NATS_PASSWORD:?set it in ops/.env}@nats:4222
  depends_on:
    nats:
      condition: service_started

services:
  server: *node

  server-2:
    <<: *node
    ports: !override [127.0.0.1:8701:8700]

  server-3:
    <<: *node
    ports: !override [127.0.0.1:8702:8700]

  # Only the nodes can reach it. Across machines, add TLS.
  nats:
    image: nats:2
    command: [--user, sagwan, --pass, "${NATS_PASSWORD:?set it in ops/.env}"]
    restart: unless-stopped
