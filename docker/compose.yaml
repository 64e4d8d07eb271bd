# docs/operating.md says how to run this. The two passwords have no defaults.
name: tagmend

x-tagmend: &tagmend
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      TORCH_INDEX_URL: ${TORCH_INDEX_URL:-}
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  # For the other TAGMEND_ settings.
  env_file: [{ path: .env, required: false }]
  environment:
    TAGMEND_DATABASE_URL: postgres://tagmend:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres/tagmend
    TAGMEND_REDIS_URL: redis://:${REDIS_PASSWORD:?set it to random letters and digits}@redis/0
    # The port is published on loopback only, and Docker relays it from an address that varies.
    TAGMEND_PROXY_ADDRESS: "*"
  volumes:
    - home:/data/home
    - artefacts:/data/artefacts
    - pretrained:/data/pretrained
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *tagmend
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *tagmend
    command: [worker]
    healthcheck:
      test: [CMD, tagmend, worker, --check]
      interval: 30s
      start_period: 60s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tagmend
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to random letters and digits}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tagmend]
      interval: 5s

  # It only wakes the workers, so it keeps nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it to random letters and digits}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it to random letters and digits}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  artefacts:
  database:
  home:
  pretrained:
