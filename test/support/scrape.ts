import { send } from "./client.ts";
import { SERVICE_KEY } from "./credentials.js";

/** A server's metrics, by series as Prometheus prints it: `name{label="value"}`. */
export async function scrape(server) {
  const headers = { authorization: `Bearer ${SERVICE_KEY}` };
  const { text } = await send(`${server.url}/metrics`, { headers });
  const samples = [...text.matchAll(/^(\w.*) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
}

export const retriesOf = async (server) => (await scrape(server)).coupond_retries_total;
