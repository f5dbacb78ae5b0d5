import http from "node:http";
import https from "node:https";
import { Webhook } from "standardwebhooks";
import type { WebhookMessage } from "./message.ts";

export interface Receiver {
  /** Rejects unless the receiver accepts the message within `timeoutMs`. */
  send(message: WebhookMessage): Promise<void>;
  timeoutMs: number;
}

/** The receiver answered with a status other than 2xx. */
export class StatusError extends Error {
  /** How long it asked to be left alone, or 0. */
  readonly retryAfterMs: number;

  constructor({ statusCode, headers }: http.IncomingMessage) {
    super(`The receiver answered with status ${statusCode}.`);
    const mayAsk = statusCode === 429 || statusCode === 503;
    this.retryAfterMs = mayAsk ? parseRetryAfter(headers["retry-after"]) : 0;
  }
}

/**
 * POSTs messages signed by the Standard Webhooks scheme. Unlike `fetch`, `request` follows no
 * redirect, sends a URL's credentials as Basic authentication, and quotes no URL in its errors.
 */
export function webhookReceiver(url: string, secret: string, timeoutMs: number): Receiver {
  const signer = new Webhook(secret);
  const { request } = new URL(url).protocol === "https:" ? https : http;
  return {
    timeoutMs,
    async send({ id, body }) {
      const now = new Date();
      const headers = {
        "content-type": "application/json",
        "user-agent": "coupond",
        "webhook-id": id,
        "webhook-timestamp": Math.floor(now.getTime() / 1000),
        "webhook-signature": signer.sign(id, now, body),
      };
      const signal = AbortSignal.timeout(timeoutMs);
      const answer = await new Promise<http.IncomingMessage>((resolve, reject) => {
        request(url, { method: "POST", headers, signal }, (response) => resolve(response.resume()))
          .on("error", (error) =>
            reject(signal.aborted ? new Error(`No answer came in ${timeoutMs} ms.`) : error),
          )
          // Status 101 brings neither a response nor an error.
          .on("close", () => reject(new Error("The connection closed with no answer.")))
          .end(body);
      });
      const { statusCode = 0 } = answer;
      if (statusCode < 200 || statusCode > 299) throw new StatusError(answer);
    },
  };
}

/** Seconds or an HTTP date, as milliseconds from now. Anything else, and a past date, is 0. */
function parseRetryAfter(value = ""): number {
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return ms > 0 ? ms : 0;
}
