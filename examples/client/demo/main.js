// Runs the example with all that it needs, on loopback, and leaves nothing behind.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { startCoupond } from "./coupond.js";
import { seed } from "./seed.js";
import { bundlePage, shopHandler } from "./shop.js";

const [adminKey, jwtSecret] = [1, 2].map(() => randomBytes(32).toString("hex"));
const files = await bundlePage();
const shop = createServer().listen(0, "127.0.0.1");
await once(shop, "listening");
const origin = `http://127.0.0.1:${shop.address().port}`;

const api = await startCoupond({
  COUPOND_ADMIN_KEYS: adminKey,
  COUPOND_JWT_SECRET: jwtSecret,
  COUPOND_CORS_ORIGINS: origin,
});
await seed(api, adminKey);
shop.on("request", shopHandler(files, api, jwtSecret));

console.log(`
  Shop             ${origin}/
  Another shopper  ${origin}/?shopper=bob
  Edit the offers  ${api}#key=${adminKey}

Press Ctrl-C to stop.`);
