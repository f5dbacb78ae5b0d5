import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { useSockets } from "./sockets.ts";

const app = useApp();
const { connect } = useSockets();

test("a subscriber that stops reading skips to the latest when it reads again", async () => {
  const { id } = await app.newCoupon({ quantity: 100, metadata: "x".repeat(8000) });
  const copies = Array.from({ length: 3 }, (_, n) => `m${n}: metadata`).join();
  const query = `subscription ($id: ID!) { couponUpdated(id: $id) { stock ${copies} } }`;
  const slow = await connect(app, app.service);
  // 1.8 MB a change, so 40 changes are twice what the kernel's buffers can grow to hold.
  const watches = Array.from({ length: 75 }, () => slow.watch(id, query));
  for (const watch of watches) await watch.sees({ stock: 100 });
  const quick = (await connect(app, app.service)).watch(id);

  slow.socket.pause();
  for (let stock = 99; stock >= 60; stock--) {
    await app.user(`u${stock}`).claimCoupon({ couponId: id });
    await quick.sees({ stock });
  }
  slow.socket.resume();

  for (const watch of watches) await watch.sees({ stock: 60 });
  expect(quick.updates.length).toBeGreaterThanOrEqual(40);
  expect(watches[0].updates.length).toBeLessThan(30);
});
