import http from "node:http";
import https from "node:https";
import { Webhook } from "standardwebhooks";
import type { Receiver } from "./deliver.ts";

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
      const { statusCode = 0 } = await new Promise<http.IncomingMessage>((resolve, reject) => {
        request(url, { method: "POST", headers, signal }, (response) => resolve(response.resume()))
          .on("error", (error) =>
            reject(signal.aborted ? new Error(`No answer came in ${timeoutMs} ms.`) : error),
          )
          // Status 101 brings neither a response nor an error.
          .on("close", () => reject(new Error("The connection closed with no answer.")))
          .end(body);
      });
      if (statusCode < 200 || statusCode > 299) {
        throw new Error(`The receiver answered with status ${statusCode}.`);
      }
    },
  };
}
