import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { measure, warmUp } from "../load/measure.js";
import { hotCoupon } from "../load/scenarios.js";
import { claimOne } from "../load/seed.js";
import { secondsOf, timeCalls, until } from "../load/timing.js";
import { withProduct } from "../servers/product.js";

/** Notes each claim that it is told of. It checks no signature, as it shares the server's cores. */
async function startReceiver() {
  const receiver = { claimIds: new Set() };
  const server = createServer(async (request, response) => {
    for (const { type, claimId } of (await json(request)).events) {
      if (type === "claim.created") receiver.claimIds.add(claimId);
    }
    response.writeHead(204).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  return Object.assign(receiver, { url, close: () => server.close() });
}

async function deliver(bench, server, receiver) {
  const load = await hotCoupon(server);
  let made = 0;
  const hearOf = (count) => {
    made += count;
    return until(() => receiver.claimIds.size === made, "every claim's webhook");
  };
  await hearOf((await warmUp(bench, server, load)).count);

  const rush = await measure(bench, server, load);
  const seconds = rush.seconds + (await secondsOf(() => hearOf(rush.count)));
  const single = await timeCalls(() => claimOne(server, load.items()[0]).then(() => hearOf(1)));
  return [
    { ...rush, table: "load", label: "One hot coupon, webhooks on", bounded: true },
    { table: "job", label: "Webhooks of a rush, from its start", count: rush.count, seconds },
    { ...single, table: "latency", label: "From one claim to its webhook" },
  ];
}

async function run(bench) {
  const receiver = await startReceiver();
  const env = {
    COUPOND_WEBHOOK_URL: receiver.url,
    COUPOND_WEBHOOK_SECRET: `whsec_${randomBytes(32).toString("base64")}`,
  };
  return withProduct(bench, { env }, (server) => deliver(bench, server, receiver)).finally(
    receiver.close,
  );
}

export const WEBHOOKS = { trials: [{ name: "Webhooks", run }] };
