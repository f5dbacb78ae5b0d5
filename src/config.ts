import { resolve } from "node:path";
import { z } from "zod";
import type { TokenScope } from "./auth/tokens.ts";
import { OperatorError } from "./domain/fault.ts";

export const STRATEGY_NAMES = [
  "batch",
  "row-lock",
  "optimistic",
  "mutex",
  "redis-lock",
  "redis-watchdog",
] as const;

export type StrategyName = (typeof STRATEGY_NAMES)[number];

export function locksInRedis(name: StrategyName): boolean {
  return name.startsWith("redis");
}

const list = <Item extends z.ZodType<unknown, string>>(item: Item) =>
  z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item))
    .default([]);

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};

const oneOf = <const Name extends string>(names: readonly Name[]) =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(names, { error: `must be one of ${names.join(", ")}` }));

const startingWith = (scheme: RegExp, example: string) =>
  z.string().regex(scheme, { error: `must be a URL such as ${example}` });

const webUrl = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });

const key = z.string().regex(/^[\x21-\x7e]{16,}$/, {
  error: "each key must be 16 or more ASCII characters; make one with `openssl rand -hex 32`",
});

const webhookSecret = z
  .string()
  .regex(/^whsec_(?:[A-Za-z0-9+/]{4}){8,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/, {
    error:
      "must be whsec_ and 24 or more bytes in base64; make them with `openssl rand -base64 32`",
  });

const settings = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: whole(0, 65_535).default(4000),
  DATABASE_URL: startingWith(/^postgres(ql)?:\/\//, "postgres://user:pass@host/db").optional(),
  REDIS_URL: startingWith(/^rediss?:\/\//, "redis://host:6379").optional(),
  COUPOND_DATA_DIR: z
    .string()
    .transform((path) => resolve(path))
    .prefault(".coupond"),
  COUPOND_POOL_SIZE: whole(2, 500).default(10),
  COUPOND_LOCK_TIMEOUT_MS: whole(100, 60_000).default(2000),
  COUPOND_DATABASE_TIMEOUT_MS: whole(200, 600_000).default(5000),
  COUPOND_ADMIN_KEYS: list(key),
  COUPOND_SERVICE_KEYS: list(key),
  COUPOND_JWT_SECRET: z.string().min(32, { error: "must be 32 or more characters" }).optional(),
  COUPOND_JWKS_URL: webUrl.optional(),
  COUPOND_JWT_ISSUER: z.string().optional(),
  COUPOND_JWT_AUDIENCE: z.string().optional(),
  COUPOND_STRATEGY: oneOf(STRATEGY_NAMES).default("batch"),
  COUPOND_LOCK_LEASE_MS: whole(50, 60_000).default(3000),
  COUPOND_CORS_ORIGINS: list(webUrl.transform((url) => new URL(url).origin)),
  COUPOND_MAX_IN_FLIGHT: whole(1, 1_000_000).default(4096),
  COUPOND_MAX_CONNECTIONS: whole(16, 1_000_000).default(20_000),
  COUPOND_CLIENT_TIMEOUT_MS: whole(100, 300_000).default(10_000),
  COUPOND_MAX_SUBSCRIPTIONS: whole(1, 1_000_000).default(10_000),
  COUPOND_USER_MUTATIONS_PER_MINUTE: whole(1, 1_000_000_000).default(120),
  COUPOND_WRONG_CODES_PER_MINUTE: whole(1, 1_000_000_000).default(10),
  COUPOND_WEBHOOK_URL: webUrl.optional(),
  COUPOND_WEBHOOK_SECRET: webhookSecret.optional(),
  COUPOND_WEBHOOK_TIMEOUT_MS: whole(100, 20_000).default(10_000),
  COUPOND_LOG_LEVEL: oneOf(["debug", "info", "warn", "error", "silent"]).default("info"),
});

export type Config = z.output<typeof settings>;

/** Reads and checks every setting. A message names the setting and never repeats its value. */
export function readConfig(): Config {
  const given = Object.entries(process.env)
    .map(([name, value]) => [name, value?.trim()])
    .filter(([, value]) => value);
  const { data, error } = settings.safeParse(Object.fromEntries(given));
  const problems = data
    ? contradictions(data)
    : error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`);
  if (!data || problems.length > 0) throw new OperatorError([...new Set(problems)].join("\n"));
  return data;
}

export function tokenScope(config: Config): TokenScope {
  return { issuer: config.COUPOND_JWT_ISSUER, audience: config.COUPOND_JWT_AUDIENCE };
}

function contradictions(config: Config): string[] {
  const rules: [broken: unknown, message: string][] = [
    [
      /[?&]schema=(?!public(&|$))/.test(config.DATABASE_URL ?? ""),
      "DATABASE_URL: PostgreSQL has no schema parameter; write options=-csearch_path=NAME instead",
    ],
    [
      locksInRedis(config.COUPOND_STRATEGY) && !config.REDIS_URL,
      `COUPOND_STRATEGY: ${config.COUPOND_STRATEGY} keeps its locks in Redis, so set REDIS_URL`,
    ],
    [
      config.COUPOND_JWKS_URL && config.COUPOND_JWT_SECRET,
      "COUPOND_JWKS_URL: set either this or COUPOND_JWT_SECRET, not both",
    ],
    [
      config.COUPOND_JWKS_URL && !(config.COUPOND_JWT_ISSUER && config.COUPOND_JWT_AUDIENCE),
      "COUPOND_JWKS_URL: set COUPOND_JWT_ISSUER and COUPOND_JWT_AUDIENCE too, or the provider's tokens for other apps would be let in",
    ],
    [
      config.COUPOND_SERVICE_KEYS.some((key) => config.COUPOND_ADMIN_KEYS.includes(key)),
      "COUPOND_SERVICE_KEYS: a key cannot also be in COUPOND_ADMIN_KEYS",
    ],
    [
      !config.COUPOND_WEBHOOK_URL !== !config.COUPOND_WEBHOOK_SECRET,
      "COUPOND_WEBHOOK_URL: set both this and COUPOND_WEBHOOK_SECRET, or neither",
    ],
  ];
  return rules.filter(([broken]) => broken).map(([, message]) => message);
}
