import { expect, test } from "@jest/globals";
import { useApp } from "./support/app.ts";

const app = useApp({ instances: 20, env: { COUPOND_POOL_SIZE: "2" } });

test("twenty instances that start together on an empty database all serve", async () => {
  const { id } = await app.newCoupon({ quantity: 20 });
  await Promise.all(
    app.servers.map((server, n) =>
      app.on(server).service.claimCoupon({ couponId: id, userId: `user-${n}` }),
    ),
  );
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
