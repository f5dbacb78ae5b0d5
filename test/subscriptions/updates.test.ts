import { describe, expect, test } from "@jest/globals";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { scrape } from "../support/scrape.ts";
import { useSockets, WATCH } from "./sockets.ts";

const { connect } = useSockets();

describe("one instance", () => {
  const app = useApp();
  const hide = (id) =>
    app.admin.updateCoupon({ id, match: "ANY", patch: { visibility: "PRIVATE" } });

  test("the graphql-ws client gets the coupon at once, then its changes", async () => {
    const { id } = await app.newCoupon({ quantity: 1 });
    const updates = createClient({
      url: `${app.url.replace("http", "ws")}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${app.user("ann").token}` },
    }).iterate({ query: WATCH, variables: { id } });
    const next = async () => (await updates.next()).value.data.couponUpdated;

    expect(await next()).toEqual({ version: 1, stock: 1, status: "ACTIVE" });
    await app.user("bob").claimCoupon({ couponId: id });
    expect(await next()).toEqual({ version: 2, stock: 0, status: "SOLD_OUT" });
    await updates.return();
  });

  test("a status that changes with the time is sent, and nothing in between", async () => {
    const connection = await connect(app, app.service);
    const at = (ms) => new Date(Date.now() + ms).toISOString();
    const { id } = await app.newCoupon({ startsAt: at(2500), endsAt: at(5000) });
    const watch = connection.watch(id);

    await watch.sees({ status: "ENDED" });
    expect(watch.updates).toEqual(
      ["SCHEDULED", "ACTIVE", "ENDED"].map((status) => ({ version: 1, stock: 10, status })),
    );
  });

  test("metadata goes to keys and not to end users", async () => {
    const { id } = await app.newCoupon({ metadata: { margin: 3 } });
    const query = "subscription ($id: ID!) { couponUpdated(id: $id) { metadata } }";
    await (await connect(app, app.service)).watch(id, query).sees({ metadata: { margin: 3 } });
    await (await connect(app, app.user("ann"))).watch(id, query).sees({ metadata: null });
  });

  test("a private coupon looks like a missing one to a user with no claim on it", async () => {
    const { id } = await app.newCoupon({ visibility: "PRIVATE" });
    await app.service.claimCoupon({ couponId: id, userId: "holder" });
    const stranger = await connect(app, app.user("stranger"));

    const refusal = await stranger.watch(id).refusal();
    expect(refusal.extensions.code).toBe("BAD_USER_INPUT");
    expect(await stranger.watch(`cpn_${"0".repeat(25)}`).refusal()).toEqual(refusal);
    await (await connect(app, app.user("holder"))).watch(id).sees({ stock: 9 });
  });

  test("a coupon that turns private goes on only for keys and claim holders", async () => {
    const [{ id }, other] = [await app.newCoupon(), await app.newCoupon()];
    const callers = [app.user("stranger"), app.user("holder"), app.service];
    const [stranger, ...allowed] = await Promise.all(
      callers.map(async (caller) => (await connect(app, caller)).watch(id)),
    );
    await app.user("stranger").claimCoupon({ couponId: other.id });
    await app.user("holder").claimCoupon({ couponId: id });
    await stranger.sees({ version: 2 });

    await hide(id);
    expect((await stranger.refusal()).message).toBe("No coupon that you may see has this id.");
    await app.admin.pauseCoupon({ id });
    for (const watch of allowed) await watch.sees({ version: 4, status: "PAUSED" });
    expect(stranger.updates.at(-1).version).toBe(2);
  });

  test("every way of ending a subscription gives its place back", async () => {
    const counts = (count) =>
      eventually(async () => (await scrape(app)).coupond_subscriptions === count);
    const [{ id }, hidden] = [await app.newCoupon(), await app.newCoupon()];
    const connection = await connect(app, app.user("ann"));
    connection.watch(id).stop();
    await connection.watch("missing").refusal();
    const watches = [id, id, hidden.id].map((couponId) => connection.watch(couponId));
    for (const watch of watches) await watch.sees({ version: 1 });
    await counts(3);

    watches[0].stop();
    await counts(2);
    await hide(hidden.id);
    await counts(1);
    connection.socket.terminate();
    await counts(0);
  });
});

describe("two instances", () => {
  const app = useApp({ instances: 2 });

  test("2,000 subscribers on one all end on the right stock after a rush on the other", async () => {
    const { id } = await app.newCoupon({ quantity: 1000 });
    const watches = [];
    while (watches.length < 2000) {
      const joining = Array.from({ length: 100 }, async (_, n) =>
        (await connect(app.servers[0], app.user(`watcher-${watches.length + n}`))).watch(id),
      );
      watches.push(...(await Promise.all(joining)));
    }
    const allSee = (stock) =>
      eventually(() => watches.every(({ updates }) => updates.at(-1)?.stock === stock));
    await allSee(1000);

    await Promise.all(
      Array.from({ length: 700 }, (_, n) => app.on(1).user(`u${n}`).claimCoupon({ couponId: id })),
    );

    expect(await app.claimRows(id)).toBe(700);
    await allSee(300);
    const rises = ({ updates }) =>
      updates.every(({ version }, n) => n === 0 || version > updates[n - 1].version);
    expect(watches.every(rises)).toBe(true);
    expect(watches[0].updates.length).toBeLessThan(200);
  }, 120_000);
});
