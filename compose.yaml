# Every setting comes from a .env file beside this one. See docs/deployment.md.
name: ledgerlane

x-ledgerlane: &ledgerlane
  build: { context: ., target: app }
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgresql://ledgerlane:${POSTGRES_PASSWORD:?set it in .env}@postgres/ledgerlane
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    ENCRYPTION_KEY: ${ENCRYPTION_KEY:?set it in .env}
  volumes: [files:/data/files] # It stays empty if S3_BUCKET is set.
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    migrate: { condition: service_completed_successfully }

services:
  postgres:
    image: pgvector/pgvector:pg18
    command: [postgres, --jit=off, --max_connections=200, --max_locks_per_transaction=256, --log_min_error_statement=panic]
    environment:
      POSTGRES_USER: ledgerlane
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql]
    shm_size: 256m
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ledgerlane]
      interval: 3s
      start_period: 1m

  redis:
    image: redis:7.2
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    restart: unless-stopped

  migrate:
    <<: *ledgerlane
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  web:
    <<: *ledgerlane
    command: [web]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m

  read:
    <<: *ledgerlane
    command: [worker, read]

  decide:
    <<: *ledgerlane
    command: [worker, decide]

  ledger:
    <<: *ledgerlane
    command: [worker, ledger, --jobs=12]

  browser:
    <<: *ledgerlane
    build: { context: ., target: browser }
    command: [worker, browser, --jobs=3]
    shm_size: 1g
    # Chromium's own sandbox makes user namespaces, which Docker's default filter forbids.
    security_opt: [no-new-privileges:true, seccomp:unconfined]

  scheduler:
    <<: *ledgerlane
    command: [scheduler]

volumes:
  files:
  postgres:
