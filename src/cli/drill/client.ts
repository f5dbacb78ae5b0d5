import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { OperatorError } from "../../domain/fault.ts";

/** The value of an operation's one field, which is aliased `result`. */
export interface Reply<Result> {
  result: Result;
  /** When the try that was answered began. */
  sentAt: number;
  retries: number;
}

export type Send = <Result>(query: string, variables?: object) => Promise<Reply<Result>>;

interface Body {
  data?: { result?: { code?: string } | null } | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

type Outcome = { result: unknown } | { failure: string; transient: boolean };

const SILENCE_TIMEOUT_MS = 15_000;
const RETRY_FOR_MS = 10_000;
const LONGEST_PAUSE_MS = 1_000;
const TRANSIENT_FAULTS = new Set(["OVERLOADED", "UNAVAILABLE", "RATE_LIMITED"]);

/** Retries as a good client does, once the endpoint has shown that it is there at all. */
export function createSender(endpoint: URL, key: string): Send {
  const transport = endpoint.protocol === "https:" ? https : http;
  const options = {
    method: "POST",
    agent: new transport.Agent({ keepAlive: true, maxFreeSockets: Infinity }),
    timeout: SILENCE_TIMEOUT_MS,
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
  };

  async function attempt(body: string): Promise<Outcome> {
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const request = transport.request(endpoint, options, resolve).on("error", reject);
        request.on("timeout", () => request.destroy(new Error("no answer in time"))).end(body);
      });
      return outcomeOf(response.statusCode ?? 0, await text(response));
    } catch (error) {
      // A host with several addresses fails with a code and an empty message.
      const { message, code } = error as NodeJS.ErrnoException;
      return { failure: message || String(code), transient: true };
    }
  }

  let reached = false;
  return async <Result>(query: string, variables = {}) => {
    const body = JSON.stringify({ query, variables });
    const deadline = performance.now() + RETRY_FOR_MS;
    for (let retries = 0; ; retries++) {
      const sentAt = performance.now();
      const outcome = await attempt(body);
      if ("result" in outcome) {
        reached = true;
        return { result: outcome.result as Result, sentAt, retries };
      }
      if (!reached || !outcome.transient || performance.now() > deadline) {
        throw new OperatorError(`The drill cannot go on: ${endpoint.href}: ${outcome.failure}`);
      }
      await sleep(Math.random() * Math.min(50 * 2 ** retries, LONGEST_PAUSE_MS));
    }
  };
}

function outcomeOf(status: number, text: string): Outcome {
  const { data, errors } = parse(text);
  const error = errors?.[0];
  if (error?.extensions?.code) {
    const { code } = error.extensions;
    return { failure: `${code}: ${error.message}`, transient: TRANSIENT_FAULTS.has(code) };
  }
  if (data?.result === undefined) {
    const failure = `HTTP ${status}, and not an answer of coupond's`;
    return { failure, transient: status === 429 || status >= 500 };
  }
  if (data.result?.code === "CONTENDED") return { failure: "CONTENDED", transient: true };
  return { result: data.result };
}

function parse(text: string): Body {
  try {
    return (JSON.parse(text) as Body | null) ?? {};
  } catch {
    return {};
  }
}
