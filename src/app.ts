import { createAuthenticator, type Authenticate } from "./auth/credentials.ts";
import { createKeySet } from "./auth/key-set.ts";
import { jwksVerifier, secretVerifier, type VerifyToken } from "./auth/tokens.ts";
import { locksInRedis, tokenScope, type Config } from "./config.ts";
import { openDatabase } from "./db/database.ts";
import { startApollo } from "./graphql/apollo.ts";
import { createPreparer } from "./graphql/documents.ts";
import { createErrorFormatter } from "./graphql/errors.ts";
import { createCpuBudget } from "./graphql/limits/cpu-budget.ts";
import { createSchema } from "./graphql/schema.ts";
import { createBuffers } from "./http/buffers.ts";
import { createConnections } from "./http/connections.ts";
import { createHandler } from "./http/routes.ts";
import { listen } from "./http/server.ts";
import { acceptSockets } from "./http/websocket/upgrade.ts";
import { openRedis } from "./redis/connect.ts";
import type { Stop } from "./services/background-task.ts";
import { startRestocking } from "./services/claims/restock.ts";
import { startCouponPoll } from "./services/coupons/poll.ts";
import { startFeedUpkeep } from "./services/events/outbox.ts";
import { startKeyPoll } from "./services/keys/active-keys.ts";
import { createQuota } from "./services/quota.ts";
import { createReadiness } from "./services/readiness.ts";
import { createServices, type Services } from "./services/services.ts";
import type { Logger } from "./telemetry/log.ts";
import { startWebhooks } from "./webhooks/deliver.ts";
import { webhookReceiver } from "./webhooks/receiver.ts";

export interface App {
  url: string;
  /** Finishes what is in flight, then lets go of everything. */
  stop(): Promise<void>;
}

const KIB = 1024;
/** So that a small instance still has room for a few of the largest bodies and answers. */
const LEAST_BUFFER_BYTES = 32 * KIB * KIB;

/** Wires the service together on a database that is already migrated, and starts to listen. */
export async function startApp(
  config: Config & { DATABASE_URL: string },
  log: Logger,
): Promise<App> {
  const db = await openDatabase(config, log);
  const redis = config.REDIS_URL ? await openRedis(config.REDIS_URL, log) : undefined;
  const services = createServices(config, db, redis, log);

  const formatError = createErrorFormatter(log);
  const schema = createSchema();
  const onBudget = createCpuBudget();
  const apollo = await startApollo({ schema, onBudget, formatError }, log);
  const { COUPOND_MAX_IN_FLIGHT: maxInFlight, COUPOND_MAX_SUBSCRIPTIONS: maxSockets } = config;
  const clientTimeoutMs = config.COUPOND_CLIENT_TIMEOUT_MS;
  const connections = createConnections(config.COUPOND_MAX_CONNECTIONS);
  const shared = {
    services,
    formatError,
    connections,
    prepare: createPreparer(schema, onBudget),
    authenticate: wireAuthentication(config, services, log),
    corsOrigins: config.COUPOND_CORS_ORIGINS,
  };
  const handler = createHandler({
    ...shared,
    apollo,
    maxInFlight,
    inFlight: createQuota("requests in progress", maxInFlight),
    buffers: createBuffers(
      Math.max(maxInFlight * 64 * KIB, LEAST_BUFFER_BYTES),
      3 * clientTimeoutMs,
    ),
    isReady: createReadiness(db, locksInRedis(config.COUPOND_STRATEGY) ? redis : undefined),
  });
  const listener = await listen(handler, {
    host: config.HOST,
    port: config.PORT,
    clientTimeoutMs,
    connections,
  });
  const closeSockets = acceptSockets(listener.server, {
    ...shared,
    schema,
    maxSockets,
    maxBytes: Math.max(maxSockets * 16 * KIB, LEAST_BUFFER_BYTES),
    clientTimeoutMs,
  });
  const tasks = [
    startFeedUpkeep(services, log),
    startRestocking(services, log),
    startCouponPoll(db, services.subscribers, log),
    startKeyPoll(services.activeKeys, log),
    ...wireWebhooks(config, services, log),
  ];

  return {
    url: listener.url,
    async stop() {
      await Promise.all([closeSockets(), listener.close(), ...tasks.map((stop) => stop())]);
      await apollo.stop();
      redis?.disconnect();
      await db.close();
    },
  };
}

function wireWebhooks(config: Config, services: Services, log: Logger): Stop[] {
  const { COUPOND_WEBHOOK_URL: url, COUPOND_WEBHOOK_SECRET: secret } = config;
  if (!url || !secret) return [];
  const receiver = webhookReceiver(url, secret, config.COUPOND_WEBHOOK_TIMEOUT_MS);
  return startWebhooks(services, receiver, log);
}

function wireAuthentication(config: Config, services: Services, log: Logger): Authenticate {
  const scope = tokenScope(config);
  let verifyToken: VerifyToken | undefined;
  if (config.COUPOND_JWT_SECRET) verifyToken = secretVerifier(config.COUPOND_JWT_SECRET, scope);
  if (config.COUPOND_JWKS_URL)
    verifyToken = jwksVerifier(createKeySet(config.COUPOND_JWKS_URL, log), scope);
  const keys = { admin: config.COUPOND_ADMIN_KEYS, service: config.COUPOND_SERVICE_KEYS };
  return createAuthenticator(keys, services.activeKeys, verifyToken);
}
