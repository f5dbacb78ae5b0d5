import { expect, test } from "@jest/globals";
import { PATIENT, useApp } from "./support/app.ts";
import { freshDatabase } from "./support/database.ts";
import { tally } from "./support/outcomes.ts";

const app = useApp({
  instances: 20,
  env: async () => ({ ...PATIENT, COUPOND_POOL_SIZE: "2", DATABASE_URL: await freshDatabase() }),
});

test("twenty instances that start together on an empty database all serve", async () => {
  const { id } = await app.newCoupon({ quantity: 20 });
  const results = await Promise.all(
    app.servers.map((server, n) =>
      app.on(server).service.claimCoupon({ couponId: id, userId: `user-${n}` }),
    ),
  );
  expect(tally(results)).toEqual({ OK: 20 });
  expect(await app.count("claims")).toBe(20);
});

test("an older build refuses to serve a newer database, and prints no stack", async () => {
  await app.sql(`INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
    VALUES ('later', '', '29990101000000_later', now())`);
  const { code, stderr } = await app.cli(["serve"], { PORT: "0" });
  expect(code).toBe(1);
  expect(stderr).toContain("newer coupond");
  expect(stderr).not.toMatch(/^\s+at /m);
});
