// Prunes a short history and a long one to the end.
import assert from "node:assert/strict";
import { timeCommand } from "./commands.js";
import { history } from "./history.js";

/** Later probes measure commands that read the events, so they must find the history whole. */
async function withEventsPutBack({ sql }, work) {
  await sql(`CREATE TABLE saved_events AS TABLE events`);
  const result = await work();
  await sql(`
    TRUNCATE pruned_edits, pruned_totals;
    UPDATE event_feed SET head = 0, pruned_through = 0, pruned_checksum = NULL;
    INSERT INTO events SELECT * FROM saved_events ORDER BY position;
    DROP TABLE saved_events`);
  await sql("VACUUM (FULL, ANALYZE) events");
  return result;
}

const pruneProbe = {
  name: "coupond prune",
  async run(server) {
    const countEvents = async () => (await server.sql("SELECT count(*) FROM events"))[0].count;
    await server.settle();
    const count = await countEvents();
    return withEventsPutBack(server, async () => {
      const figure = await timeCommand(server, ["prune", "--before", "now"]);
      assert.equal(await countEvents(), 0);
      await timeCommand(server, ["verify"]);
      return { ...figure, count };
    });
  },
};

export const PRUNE_WORKLOADS = { prune: { trials: [history], probes: [pruneProbe] } };
