import { fork } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { call } from "./client.js";
import { SERVICE_KEY } from "../../test/support/credentials.js";
import { withStorage } from "./storage.js";

const inBaseline = (file) => new URL(`../baseline/${file}`, import.meta.url);

const INSERT_COUPONS = `
  INSERT INTO coupons (id, name, quantity, stock, percent_off)
  SELECT 'cpn_' || left(md5(random()::text), 26), 'Rush', $2, $2, 15 FROM generate_series(1, $1)
  RETURNING id`;

/** Lends `work` a new baseline process on an empty database, in the shape that `withProduct` has. */
export function withBaseline(bench, { pool, nodeFlags = [], ...options }, work) {
  return withStorage(bench, options, async ({ env, sql }) => {
    await sql(await readFile(inBaseline("schema.sql"), "utf8"));
    const child = fork(inBaseline("server.js"), {
      env: { ...env, KEY: SERVICE_KEY, NODE_ENV: "production" },
      execArgv: nodeFlags,
    });
    const exited = once(child, "exit");
    const ended = exited.then(([code]) => Promise.reject(new Error(`The baseline ended: ${code}`)));
    const reply = () => Promise.race([once(child, "message"), ended]);
    const usePool = (next) => child.send(next) && reply();
    try {
      const url = `${(await reply())[0]}/graphql`;
      await usePool(pool);
      return await work({
        sql,
        usePool,
        instances: [{ pid: child.pid, url }],
        call: (...operation) => call(url, ...operation),
        createCoupons: async (count, { quantity }) =>
          (await sql(INSERT_COUPONS, [count, quantity])).map(({ id }) => id),
      });
    } finally {
      child.kill();
      await exited;
    }
  });
}
