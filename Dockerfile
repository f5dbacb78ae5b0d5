# The steps of test/package.e2e.ts: pack a fresh checkout, then install the tarball in an empty folder.

FROM node:20-bookworm-slim AS pack
WORKDIR /source
COPY . .
RUN npm pack

FROM node:20-bookworm-slim
WORKDIR /app
RUN --mount=from=pack,source=/source,target=/source \
    echo '{}' > package.json \
    && npm install /source/coupond-*.tgz \
    && npm cache clean --force \
    && install -d -o node -g node -m 700 /data

USER node
# Without DATABASE_URL, the embedded database and its keys are kept in /data. Mount a volume there.
ENV PATH=/app/node_modules/.bin:$PATH HOST=0.0.0.0 PORT=4000 COUPOND_DATA_DIR=/data
EXPOSE 4000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["coupond"]
CMD ["serve"]
