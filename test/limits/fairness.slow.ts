import { describe, expect, test } from "@jest/globals";
import { once } from "node:events";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { firstLine, head, rawPost, useRawSockets } from "../http/raw-http.ts";
import { requires } from "../support/requires.ts";
import { whileHolding } from "../support/row-lock.ts";
import { times } from "./hostile-documents.ts";

const begin = useRawSockets();
const statusOf = async (client) => (await client.post("{ __typename }")).status;
const FILE = "GET /graphiql/main.js HTTP/1.1\r\nHost: a\r\n\r\n";
const FIELDS = times(100, (n) => `${`a${n}`.padEnd(100, "_")}: ${n < 40 ? "description" : "name"}`);
const LARGE_INTROSPECTION = `{ __schema { types { fields { ${FIELDS} } } } }`;

describe("with the default settings", () => {
  const app = useApp();
  const othersAreServed = async () => {
    const { id } = await app.newCoupon();
    expect((await app.user("bob").claimCoupon({ couponId: id })).claim).toBeDefined();
    expect((await app.admin.pauseCoupon({ id })).coupon.status).toBe("PAUSED");
  };

  test("anonymous callers who do not read large answers hold up nobody else", async () => {
    const { text } = await app.anonymous.post(LARGE_INTROSPECTION);
    expect(text.length).toBeGreaterThan(1_300_000);
    // The files fill the kernel's buffers, which on loopback could take the whole answer.
    const request = FILE.repeat(10) + rawPost(app.anonymous, LARGE_INTROSPECTION);
    for (let n = 0; n < 8; n++) {
      const reader = await begin(app, request);
      // Once the anonymous share is full, one that pipelines is dropped instead of answered.
      await new Promise((resolve) => reader.once("readable", resolve).once("close", resolve));
    }
    await othersAreServed();
  });

  test("anonymous callers are refused once they have had their share of the CPU", async () => {
    const spend = () => app.anonymous.post(LARGE_INTROSPECTION);
    const refusal = await eventually(async () => {
      const answers = await Promise.all([spend(), spend()]);
      return answers.find(({ text }) => text.includes("costly operations"));
    });
    expect(refusal).toMatchObject({ status: 429, headers: { "retry-after": "1" } });
    await othersAreServed();
    await eventually(async () => (await statusOf(app.anonymous)) === 200);
  });

  test("a client that pipelines requests without reading is dropped, unless it has a key", async () => {
    const flood = await begin(app, FILE.repeat(1_000));
    // A client that does not read learns of the drop only as it writes.
    await eventually(() => flood.destroyed || void flood.write("\r\n"));

    const keyed = await begin(app, rawPost(app.service, "{ __typename }").repeat(1_000));
    let text = "";
    keyed.on("data", (chunk) => (text += chunk));
    await eventually(() => text.split(" 200 OK").length > 1_000);
  });
});

describe("on a small instance", () => {
  const app = useApp({ env: { COUPOND_MAX_IN_FLIGHT: "64", COUPOND_MAX_CONNECTIONS: "200" } });

  test.each([
    ["anonymous callers", () => app.anonymous],
    ["one user", () => app.user("ann")],
  ])("unfinished bodies use up the share of %s alone, until they go", async (_, client) => {
    const credential = client().token ? [`Authorization: Bearer ${client().token}`] : [];
    const start = head([...credential, "Content-Length: 100000"]) + " ".repeat(90_000);
    const senders = await Promise.all(Array.from({ length: 100 }, () => begin(app, start)));
    await eventually(async () => {
      senders.push(await begin(app, head([...credential, "Content-Length: 9"])));
      return (await statusOf(client())) === 429;
    });
    expect([await statusOf(app.user("bob")), await statusOf(app.service)]).toEqual([200, 200]);
    for (const sender of senders) sender.destroy();
    await eventually(async () => (await statusOf(client())) === 200);
  });

  test("a user who does not read a large answer is refused more, until they go", async () => {
    const { id } = await app.newCoupon({
      quantity: 1000,
      perUserLimit: null,
      description: "é".repeat(2000),
    });
    await app.service.claimCoupons({ claims: Array(1000).fill({ couponId: id, userId: "cy" }) });
    const copies = times(4, (n) => `d${n}: description`);
    const query = `{ claims(first: 1000) { nodes { coupon { ${copies} } } } }`;
    const reader = await begin(app, rawPost(app.user("cy"), query));
    await once(reader, "readable");
    const statuses = await Promise.all(
      [app.user("cy"), app.user("bob"), app.service].map(statusOf),
    );
    expect(statuses).toEqual([429, 200, 200]);
    reader.destroy();
    await eventually(async () => (await statusOf(app.user("cy"))) === 200);
  });

  test.each([
    ["silent connections", () => ""],
    ["one user's idle connections", () => rawPost(app.user("greedy"), "{ __typename }")],
  ])("at the limit, %s make way, and others' stay open", async (_, text) => {
    const requests = [app.service, app.user("bob")].map((it) => rawPost(it, "{ __typename }"));
    const kept = [];
    for (const request of requests) {
      kept.push(await begin(app, request));
      await firstLine(kept.at(-1));
    }
    const flood = [];
    while (flood.length < 250) {
      flood.push((await begin(app, text())).resume());
      if (text()) await firstLine(flood.at(-1));
    }

    for (const [n, request] of requests.entries()) {
      expect(await firstLine(await begin(app, request))).toContain(" 200 ");
      kept[n].write(request);
      expect(await firstLine(kept[n])).toContain(" 200 ");
    }
    expect(flood.slice(0, 40).filter(({ destroyed }) => !destroyed)).toEqual([]);
  });
});

describe("while requests wait for the database", () => {
  requires("postgres");
  const app = useApp({ env: { ...PATIENT, COUPOND_MAX_IN_FLIGHT: "32" } });

  test("one user has a sixteenth of the capacity, and all users leave a quarter for keys", async () => {
    const { id } = await app.newCoupon();
    const read = (user) => app.user(user).post(`{ coupon(id: "${id}") { id } }`);

    const waiting = [];
    await whileHolding(app, "LOCK coupons", [], async () => {
      waiting.push(...Array.from({ length: 3 }, () => read("ann")));
      expect((await Promise.race(waiting)).status).toBe(429);
      expect(await statusOf(app.user("bob"))).toBe(200);

      const crowd = Array.from({ length: 23 }, (_, n) => read(`user-${n}`));
      waiting.push(...crowd);
      expect((await Promise.race(crowd)).status).toBe(503);
      expect(await statusOf(app.service)).toBe(200);
    });
    const served = (await Promise.all(waiting)).filter(({ status }) => status === 200);
    expect(served).toHaveLength(24);
  });
});
