import { beforeAll, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { freshDatabase } from "../support/database.ts";
import { sql } from "../support/postgres.js";
import { requires } from "../support/requires.ts";

requires("postgres");

let url;
const run = (text) => sql(url, text);
const migrate = (name) => run(readFileSync(`prisma/migrations/${name}/migration.sql`, "utf8"));
const head = async () => (await run("SELECT head FROM event_feed"))[0].head;

/** As 0.1.0 does it: from the highest position in the table, knowing nothing of the head. */
const numberThreeEvents = () =>
  run(`INSERT INTO events (position, type, coupon_id, actor, occurred_at, data)
       SELECT (SELECT coalesce(max(position), 0) FROM events) + n, 'coupon.paused', 'c', 'a', now(), '{}'
       FROM generate_series(1, 3) n`);

let stored;
beforeAll(async () => {
  url = await freshDatabase();
  await migrate("20270103000000_init");
  await numberThreeEvents();
  stored = await run(`
    UPDATE webhook_cursor
    SET version = 9, delivered = 2, batch_size = 1, failures = 4, leased_until = now() RETURNING *`);
  await migrate("20270104000100_feed_head_and_consumers");
});

test("the webhook keeps its position, its batch and its lease", async () => {
  expect(await run("TABLE webhook_cursor")).toEqual(stored);
  expect(await run("TABLE event_consumers")).toMatchObject([{ name: "webhook", position: 2 }]);
});

test("the head starts at the last event, and follows numbering by 0.1.0", async () => {
  expect(await head()).toBe(3);
  await numberThreeEvents();
  expect(await head()).toBe(6);
});

test("0.1.0 cannot give out the position of a deleted event", async () => {
  await run("DELETE FROM events");
  await expect(numberThreeEvents()).rejects.toThrow("position 1 is not past the head");
  expect(await head()).toBe(6);
});
