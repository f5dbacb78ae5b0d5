import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { eventually } from "../support/eventually.ts";
import { scrape } from "../support/scrape.ts";
import { useWebhooks } from "./receiver.ts";

const { app, receiver, expectWholeFeed, claimMany } = useWebhooks();

const [, MANUAL_SQL] = readFileSync("docs/webhooks.md", "utf8").match(/```sql\n([^`]*)```/);
const reached = (position) =>
  eventually(() => app.count("webhook_cursor WHERE delivered = $1", [position]));
const received = () => receiver.events.map(({ id }) => Number(id.slice("evt_".length)));
const lagIs = (events) => async () => (await scrape(app)).coupond_webhook_lag_events === events;

function moveTo(position) {
  receiver.events.length = 0;
  return app.sql(MANUAL_SQL.replace("1200", position));
}

test("the manual's SQL sends events again", async () => {
  await claimMany(7);
  await expectWholeFeed();
  await reached(8);
  await moveTo(5);
  await reached(8);
  expect(received()).toEqual([6, 7, 8]);
});

test("gaps in the positions repeat no event and leave no lag", async () => {
  await app.sql("DELETE FROM events WHERE position IN (2, 4, 5, 8)");
  await moveTo(1);
  await reached(7);
  expect(received()).toEqual([3, 6, 7]);

  receiver.answer = () => eventually(lagIs(1)).then(() => 204);
  await app.newCoupon();
  await reached(9);
  await eventually(lagIs(0));
  receiver.answer = () => 204;
  expect(received()).toEqual([3, 6, 7, 9]);
});

test("a position whose event changes while it is being sent is sent again", async () => {
  receiver.events.length = 0;
  // As after a failover that lost the event and gave its position to another.
  receiver.answer = async () => {
    receiver.answer = () => 204;
    await app.sql(`UPDATE events SET coupon_id = 'other' WHERE position = 10;
                   UPDATE webhook_cursor SET leased_until = NULL`);
    return 204;
  };
  const { id } = await app.newCoupon();
  await reached(10);
  expect(receiver.events.map(({ couponId }) => couponId)).toEqual([id, "other"]);
});

test("delivery does not skip pruned events unless it is told to", async () => {
  await app.sql(`DELETE FROM events WHERE position <= 6;
                 UPDATE event_feed SET pruned_through = 6, pruned_checksum = 'any'`);
  await moveTo(3);
  const { err } = await eventually(() =>
    app.servers[0].logs.find(({ task }) => task === "webhook delivery"),
  );
  expect(err.message).toContain("set its position to 6");
  expect(received()).toEqual([]);

  await moveTo(6);
  await reached(10);
  expect(received()).toEqual([7, 9, 10]);
});
