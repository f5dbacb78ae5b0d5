import { describe, expect, test } from "@jest/globals";
import { expectRefusal, readToEnd } from "../events/follow.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { useWebhooks } from "../webhooks/receiver.ts";
import { timeBetweenEvents } from "./pruning.ts";
import { verify } from "./verify-support.ts";

const positions = async (app) =>
  (await readToEnd(app.admin)).events.map(({ id }) => Number(id.slice("evt_".length)));

describe("with no webhook", () => {
  const app = useApp();
  const prune = (...args) => app.cli(["prune", "--before", ...args]);
  let before, behind, edge;

  test("a dry run counts the old events, and deletes none", async () => {
    const { id: couponId } = await app.newCoupon({ name: "Secret", metadata: { owner: "Secret" } });
    behind = (await readToEnd(app.admin)).after;
    await app.service.claimCoupon({ couponId, userId: "Secret" });
    edge = (await readToEnd(app.admin)).after;
    before = await timeBetweenEvents();
    await app.service.claimCoupon({ couponId, userId: "bob" });
    expect(await prune(before, "--dry-run")).toMatchObject({
      code: 0,
      stdout: `Would delete 2 events from before ${before}.\n`,
    });
    expect(await positions(app)).toEqual([1, 2, 3]);
  });

  test("it deletes them, keeps no user or free text of them, and leaves verify clean", async () => {
    expect((await prune(before)).stdout).toBe(`Deleted 2 events from before ${before}.\n`);
    expect(await positions(app)).toEqual([3]);
    const kept = await app.sql("SELECT e::text, t::text FROM pruned_edits e, pruned_totals t");
    expect(kept).toHaveLength(1);
    expect(JSON.stringify(kept)).not.toMatch(/Secret|admin/);
    expect(await verify(app)).toMatchObject({ mismatches: [], checked: { claims: 2, events: 1 } });
  });

  test("a cursor on the last deleted event reads on, and an older one is refused", async () => {
    expect((await readToEnd(app.admin, { after: edge })).events).toMatchObject([{ id: "evt_3" }]);
    await expectRefusal(app.admin.events({ after: behind }), /older than the events/);
  });

  test("it stops at the first event that is not old, though an older one follows", async () => {
    await app.newCoupon();
    await readToEnd(app.admin);
    await app.sql("UPDATE events SET occurred_at = '2020-01-01' WHERE position = 4");
    expect((await prune(before)).stdout).toContain("Deleted 0 events");
    expect(await positions(app)).toEqual([3, 4]);
  });

  test.each([
    ["no time", [], "--before"],
    ["a date that reads two ways", ["--before", "01/02/2026"], "day or the month first"],
    ["a time in the future", ["--before", "2999-01-01"], "in the future"],
  ])("%s is refused", async (_, args, cause) => {
    const { code, stderr } = await app.cli(["prune", ...args]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(await positions(app)).toEqual([3, 4]);
  });

  test("a webhook that only the command's settings name holds everything back", async () => {
    const { stdout } = await app.cli(["prune", "--before", await timeBetweenEvents()], {
      COUPOND_WEBHOOK_URL: "http://127.0.0.1:8080/never-called",
      COUPOND_WEBHOOK_SECRET: `whsec_${"A".repeat(44)}`,
    });
    expect(stdout).toMatch(
      /^Deleted 0 .*\nHeld back: 2 events.*\nThe webhook has accepted no event/,
    );
  });
});

describe("with statistics that are behind, and no server running", () => {
  const app = useApp();

  test("they count every event before it is deleted", async () => {
    const { id: couponId } = await app.newCoupon();
    for (const userId of ["ann", "bob"]) await app.service.claimCoupon({ couponId, userId });
    await readToEnd(app.admin);
    await app.service.claimCoupon({ couponId, userId: "pending" });
    await app.servers[0].kill();
    await app.sql(`WITH forgotten AS (DELETE FROM coupon_stats)
      UPDATE event_consumers SET position = 0 WHERE name = 'stats'`);

    expect((await app.cli(["prune", "--before", "now"])).stdout).toMatch(/^Deleted 4 events .*\n$/);
    expect(await app.sql("SELECT max(claims) FROM coupon_stats")).toEqual([{ max: 3 }]);
  });
});

describe("with a webhook that only the server's settings name", () => {
  const { app, receiver, claimMany } = useWebhooks();
  const unset = { COUPOND_WEBHOOK_URL: undefined, COUPOND_WEBHOOK_SECRET: undefined };
  const prune = async () =>
    (await app.cli(["prune", "--before", await timeBetweenEvents()], unset)).stdout;
  let advice;

  test("what it has not accepted is kept, and it is named", async () => {
    await claimMany(2);
    await eventually(() => app.count("webhook_cursor WHERE delivered = 3"));
    receiver.answer = () => 500;
    await claimMany(1);
    advice = await prune();
    expect(advice).toMatch(
      /^Deleted 3 .*\nHeld back: 2 events.*\nThe webhook has accepted nothing after evt_3\./,
    );
    expect(await positions(app)).toEqual([4, 5]);
  });

  test("once it is gone, the SQL that the command suggests lets the rest go", async () => {
    await app.servers[0].stop();
    await app.sql(advice.match(/UPDATE .*/)[0]);
    expect(await prune()).toMatch(/^Deleted 2 events .*\n$/);
  });
});
