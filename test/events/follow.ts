import { expect } from "@jest/globals";
import { setTimeout as sleep } from "node:timers/promises";

/** Reads the feed from `after` until a page says that it is the last. */
export async function readToEnd(client, { after = null, ...filter } = {}) {
  const events = [];
  for (;;) {
    const { nodes, pageInfo } = await client.events({ first: 1000, ...filter, after });
    events.push(...nodes);
    after = pageInfo.endCursor;
    if (!pageInfo.hasNextPage) return { events, after };
  }
}

/** Polls the feed while `work` runs, then reads what is left. */
export async function followDuring(client, filter, work) {
  let working = true;
  const follow = async () => {
    const seen = [];
    for (let { after } = filter, last = false; !last;) {
      last = !working;
      const read = await readToEnd(client, { ...filter, after });
      seen.push(...read.events);
      after = read.after;
      if (read.events.length === 0) await sleep(10);
    }
    return seen;
  };
  const [events, result] = await Promise.all([follow(), work().finally(() => (working = false))]);
  return { events, result };
}

/** The cursor that 0.1.0 gave for the event at a position. */
export const releasedCursor = (position) => Buffer.from(`evt_${position}`).toString("base64url");

export const expectRefusal = (page, message) =>
  expect(page).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(message),
  });
