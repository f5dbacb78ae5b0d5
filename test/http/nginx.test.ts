import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { useApp } from "../support/app.ts";
import { operations } from "../support/operations.ts";
import { freePort, startProcess } from "../support/process.js";
import { programs } from "../support/programs.js";
import { requires } from "../support/requires.ts";
import { useTempFolders } from "../support/temp-folder.ts";

requires("nginx");
const app = useApp();
let nginx, url;
afterAll(() => nginx?.stop());
const tempFolder = useTempFolders();

beforeAll(async () => {
  const [folder, port] = [tempFolder(), await freePort()];
  const tempPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
    http {
      access_log off; ${tempPaths.map((name) => `${name}_temp_path ${name};`).join(" ")}
      gzip on; gzip_types application/json; gzip_min_length 1;
      server { listen 127.0.0.1:${port}; location / { proxy_pass ${app.url}; } }
    }`,
  );
  nginx = await startProcess(programs.nginx, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    isReady: (line) => line.includes("nginx/"),
  });
  url = `http://127.0.0.1:${port}/graphql`;
});

test("behind nginx with gzip, the ETag that it weakens guards a write and saves a read", async () => {
  const { id } = await app.newCoupon();
  const authorization = `Bearer ${app.admin.token}`;
  const search = new URLSearchParams({ query: `{ coupon(id: "${id}") { name } }` });
  const read = (headers) => fetch(`${url}?${search}`, { headers: { authorization, ...headers } });
  const etag = (await read()).headers.get("etag");
  expect(etag).toMatch(/^W\//);
  expect((await read({ "if-none-match": etag })).status).toBe(304);

  const rename = (name) =>
    fetch(url, {
      method: "POST",
      headers: { authorization, "content-type": "application/json", "if-match": etag },
      body: JSON.stringify({ query: operations.updateCoupon, variables: { id, patch: { name } } }),
    });
  expect([(await rename("First")).status, (await rename("Stale")).status]).toEqual([200, 412]);
  expect(await app.admin.coupon({ id })).toMatchObject({ name: "First", version: 2 });
});
