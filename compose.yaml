# sumbucket on PostgreSQL, with Mailpit in place of a mail provider. See docs/deploy.md.
services:
  sumbucket:
    build: .
    restart: unless-stopped
    ports: ["127.0.0.1:8787:8787"]
    # All of it, since SUMBUCKET_CONFIG may refer to a variable of any name.
    env_file: [{ path: .env, required: false }]
    environment:
      SUMBUCKET_TOKEN: ${SUMBUCKET_TOKEN:?set it in .env}
      SUMBUCKET_SECRET: ${SUMBUCKET_SECRET:?set it in .env}
      SUMBUCKET_URL: ${SUMBUCKET_URL:-http://127.0.0.1:8787}
      SUMBUCKET_FROM: ${SUMBUCKET_FROM:-sumbucket <notify@example.com>}
      SUMBUCKET_MAILER: ${SUMBUCKET_MAILER:-smtp://mailpit:1025}
      SUMBUCKET_CONFIG: ${SUMBUCKET_CONFIG:-}
      SUMBUCKET_DATABASE: postgres://sumbucket:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/sumbucket
    depends_on:
      postgres: { condition: service_healthy }
      mailpit: { condition: service_started }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sumbucket
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that makes the database at first listens only on a socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=sumbucket"]
      interval: 2s
      retries: 30

  mailpit:
    image: axllent/mailpit:v1.30.1
    restart: unless-stopped
    ports: ["127.0.0.1:8025:8025"]

volumes:
  postgres:
