import { tokenScope, type Config } from "./config.ts";
import { openDatabase } from "./db/database.ts";
import { openRedis } from "./redis/connect.ts";
import { startApollo } from "./graphql/apollo.ts";
import { createErrorFormatter } from "./graphql/errors.ts";
import { createInspector } from "./graphql/limits/inspect.ts";
import { createSubscriptionPreparer } from "./graphql/prepare-subscription.ts";
import { createSchema } from "./graphql/schema.ts";
import { createAdmission } from "./http/admission.ts";
import { createAuthenticator, type Authenticate } from "./auth/credentials.ts";
import { createHandler } from "./http/routes.ts";
import { listen } from "./http/server.ts";
import { jwksVerifier, secretVerifier, type VerifyToken } from "./auth/tokens.ts";
import { webhookReceiver } from "./webhooks/receiver.ts";
import { acceptSockets } from "./http/websocket/upgrade.ts";
import type { Stop } from "./services/background-task.ts";
import { startCouponPoll } from "./services/coupons/poll.ts";
import { startFeedUpkeep } from "./services/events/feed.ts";
import { createReadiness } from "./services/readiness.ts";
import { createServices, type Services } from "./services/services.ts";
import { locksInRedis } from "./services/claims/strategies.ts";
import { startWebhookDelivery } from "./webhooks/deliver.ts";
import { startWebhookLagGauges } from "./webhooks/lag.ts";
import type { Logger } from "./telemetry/log.ts";

export interface App {
  url: string;
  /** Finishes what is in flight, then lets go of everything. */
  stop(): Promise<void>;
}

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
  const inspect = createInspector();
  const apollo = await startApollo(schema, formatError, log);
  const shared = {
    services,
    formatError,
    authenticate: wireAuthentication(config),
    corsOrigins: config.COUPOND_CORS_ORIGINS,
  };
  const handler = createHandler({
    ...shared,
    apollo,
    inspect,
    admit: createAdmission(config.COUPOND_MAX_IN_FLIGHT),
    isReady: createReadiness(db, locksInRedis(config.COUPOND_STRATEGY) ? redis : undefined),
  });
  const listener = await listen(handler, config.HOST, config.PORT);
  const closeSockets = acceptSockets(listener.server, {
    ...shared,
    prepare: createSubscriptionPreparer(schema, inspect),
    maxSockets: config.COUPOND_MAX_SUBSCRIPTIONS,
  });
  const tasks = [
    startFeedUpkeep(services, log),
    startCouponPoll(db, services.subscribers, log),
    ...startWebhooks(config, services, log),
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

function startWebhooks(config: Config, services: Services, log: Logger): Stop[] {
  const { COUPOND_WEBHOOK_URL: url, COUPOND_WEBHOOK_SECRET: secret } = config;
  if (!url || !secret) return [];
  const receiver = webhookReceiver(url, secret, config.COUPOND_WEBHOOK_TIMEOUT_MS);
  return [startWebhookDelivery(services, receiver, log), startWebhookLagGauges(services, log)];
}

function wireAuthentication(config: Config): Authenticate {
  const scope = tokenScope(config);
  let verifyToken: VerifyToken | undefined;
  if (config.COUPOND_JWT_SECRET) verifyToken = secretVerifier(config.COUPOND_JWT_SECRET, scope);
  if (config.COUPOND_JWKS_URL) verifyToken = jwksVerifier(config.COUPOND_JWKS_URL, scope);
  const keys = { admin: config.COUPOND_ADMIN_KEYS, service: config.COUPOND_SERVICE_KEYS };
  return createAuthenticator(keys, verifyToken);
}
