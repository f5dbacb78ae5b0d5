# There are no default secrets. Make them once, then start:
#   printf 'POSTGRES_PASSWORD=%s\nCOUPOND_ADMIN_KEYS=%s\n' $(openssl rand -hex 32) $(openssl rand -hex 32) > .env
#   docker compose up --build

services:
  coupond:
    build: .
    stop_grace_period: 30s
    restart: unless-stopped
    ports:
      - 127.0.0.1:4000:4000
    environment:
      DATABASE_URL: postgres://coupond:${POSTGRES_PASSWORD:?see the top of compose.yaml}@postgres/coupond
      COUPOND_ADMIN_KEYS: ${COUPOND_ADMIN_KEYS:?see the top of compose.yaml}
      COUPOND_SERVICE_KEYS:
      COUPOND_JWT_SECRET:
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: coupond
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see the top of compose.yaml}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=coupond]
      interval: 2s
      retries: 30

volumes:
  postgres:
