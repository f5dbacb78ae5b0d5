import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { backdate, beforeAndAfterRollUp, NOTHING, rollUp, statsOf, timelineOf } from "./sale.ts";

describe.each([
  ["PostgreSQL", {}],
  ["the embedded database", { DATABASE_URL: undefined }],
])("on %s", (_, env) => {
  const app = useApp({ env });
  const { service } = app;

  let orders = 0;
  const newOrder = (subtotal, currency = "USD") => ({ id: `o${++orders}`, subtotal, currency });
  const claim = async (couponId) =>
    (await service.claimCoupon({ couponId, userId: `u${++orders}` })).claim.id;
  const redeem = async (couponId, subtotal, currency?) => {
    const spent = { id: await claim(couponId), order: newOrder(subtotal, currency) };
    expect((await service.redeemClaim(spent)).claim.status).toBe("REDEEMED");
    return spent;
  };
  const adjust = ({ id, order }, subtotal) =>
    service.adjustRedemption({ id, order: { ...order, subtotal } });
  const reverse = ({ id, order }) => service.reverseRedemption({ id, orderId: order.id });
  const stats = (id) => beforeAndAfterRollUp(service, () => statsOf(service, id));
  const claimsBy = async (id, range) =>
    (await beforeAndAfterRollUp(service, () => timelineOf(service, id, range))).map(
      ({ start, stats }) => [start.slice(0, 16), stats.claims],
    );

  test("each change counts as soon as it is acknowledged, and money is kept by currency", async () => {
    const { id } = await app.newCoupon();
    expect(await stats(id)).toEqual(NOTHING);
    await service.cancelClaim({ id: await claim(id) });
    await reverse(await redeem(id, 1000));
    await adjust(await redeem(id, 3000), 2000);
    await adjust(await redeem(id, 500, "EUR"), 900);
    expect(await stats(id)).toEqual({
      claims: 4,
      cancellations: 1,
      redemptions: 3,
      reversals: 1,
      amounts: [
        { currency: "EUR", subtotal: 500, amountOff: 90, refunded: 0 },
        { currency: "USD", subtotal: 4000, amountOff: 400, refunded: 200 },
      ],
    });
  });

  test("the reversal of a hold does not count, and that of a redemption for nothing does", async () => {
    const { id } = await app.newCoupon();
    const held = { id: await claim(id), order: newOrder(1000, "GBP") };
    await service.reserveClaim(held);
    expect((await reverse(held)).replayed).toBe(false);
    await reverse(await redeem(id, 0));
    const [early, late] = [await redeem(id, 1000), await redeem(id, 0)];
    await adjust(early, 0);
    expect(await stats(id)).toMatchObject({ redemptions: 3, reversals: 1 });

    await app.sql("DELETE FROM events WHERE coupon_id = $1", [id]);
    for (const spent of [early, late]) await reverse(spent);
    expect(await stats(id)).toMatchObject({
      claims: 4,
      reversals: 3,
      amounts: [{ currency: "USD", subtotal: 1000, amountOff: 100, refunded: 100 }],
    });
  });

  test("a sum that its field cannot hold is an error, and the other fields can still be read", async () => {
    const { id } = await app.newCoupon();
    await redeem(id, Number.MAX_SAFE_INTEGER);
    expect((await stats(id)).amounts[0].subtotal).toBe(Number.MAX_SAFE_INTEGER);
    await redeem(id, 2);
    await expect(statsOf(service, id)).rejects.toThrow("subtotal is over 9007199254740991");
    await rollUp(service);
    await app.sql("UPDATE coupon_stats SET claims = 2 ^ 31 WHERE coupon_id = $1", [id]);
    const ask = (fields) => service.query(`{ coupon(id: "${id}") { stats { ${fields} } } }`);
    await expect(ask("claims")).rejects.toThrow("claims is over 2147483647");
    expect((await ask("redemptions amounts { amountOff }")).coupon.stats).toEqual({
      redemptions: 2,
      amounts: [{ amountOff: 900719925474099 }],
    });
  });

  test("an end user gets null", async () => {
    const { id } = await app.newCoupon();
    const range = { from: "2026-01-01T00:00:00Z", to: "2026-01-02T00:00:00Z", step: "DAY" };
    expect(await statsOf(app.user("ann"), id)).toBeNull();
    expect(await timelineOf(app.user("ann"), id, range)).toBeNull();
  });

  test.each([
    ["MINUTE", "UTC", "2026-05-01T10:00", "2026-05-01T10:01", "2026-05-01T10:02"],
    ["HOUR", "Asia/Kathmandu", "2026-05-01T10:15", "2026-05-01T11:15", "2026-05-01T12:15"],
    ["DAY", "Asia/Kathmandu", "2026-04-30T18:15", "2026-05-01T18:15", "2026-05-02T18:15"],
    ["DAY", "Europe/Paris", "2026-03-28T23:00", "2026-03-29T22:00", "2026-03-30T22:00"],
    ["DAY", "Europe/Paris", "2026-10-24T22:00", "2026-10-25T23:00", "2026-10-26T23:00"],
    ["WEEK", "Pacific/Chatham", "2026-03-29T10:15", "2026-04-05T11:15", "2026-04-12T11:15"],
    ["MONTH", "America/New_York", "2026-02-01T05:00", "2026-03-01T05:00", "2026-04-01T04:00"],
  ])(
    "a %s in %s from %s has all of its own events, and no others",
    async (step, timeZone, ...edges) => {
      const { id } = await app.newCoupon();
      const at = (edge, ms) => new Date(Date.parse(`${edges[edge]}Z`) + ms).toISOString();
      const times = [at(0, -1), at(0, 0), at(1, -1), at(1, 0), at(1, 1), at(2, -1), at(2, 0)];
      await backdate(
        app,
        id,
        times.map((time) => [time]),
      );
      expect(await claimsBy(id, { from: at(1, -1), to: at(1, 1), step, timeZone })).toEqual([
        [edges[0], 2],
        [edges[1], 3],
      ]);
    },
  );

  test("a timeline is in the coupon's zone unless it names another", async () => {
    const { id } = await app.newCoupon({ timeZone: "Asia/Tokyo" });
    const range = { from: "2026-05-01T10:00:00Z", to: "2026-05-01T11:00:00Z", step: "DAY" };
    expect(await claimsBy(id, range)).toEqual([["2026-04-30T15:00", 0]]);
  });

  test("a timeline has up to 1,500 buckets, each of which counts towards the cost", async () => {
    const { id } = await app.newCoupon();
    const range = { from: "2026-05-01T00:00:00Z", to: "2026-05-02T01:00:00Z", step: "MINUTE" };
    expect(await timelineOf(service, id, range)).toHaveLength(1500);
    for (const [change, message] of [
      [{ to: "2026-05-02T01:00:01Z" }, "at most 1,500 buckets"],
      [{ to: range.from }, "to must be later than from"],
      [{ from: "May" }, "from must be a date and time"],
      [{ timeZone: "+02:00" }, "timeZone must be an IANA time zone"],
    ]) {
      await expect(timelineOf(service, id, { ...range, ...change })).rejects.toThrow(message);
    }
    const ofMany = (step) =>
      service.query(`{ coupons(first: 100) { nodes {
        timeline(from: "${range.from}", to: "${range.to}", step: ${step}) { start }
      } } }`);
    await expect(ofMany("MINUTE")).rejects.toMatchObject({ code: "TOO_COMPLEX" });
    expect((await ofMany("HOUR")).coupons.nodes[0].timeline).toHaveLength(25);
  });

  test("an order's lines count towards the cost of each quote that reads them", async () => {
    const quotes = (length) =>
      app.user("ann").query(
        `query ($lines: [OrderLineInput!]) { coupons(first: 200) { nodes {
          discount { quote(subtotal: ${length}, currency: "USD", lines: $lines) { amountOff } }
        } } }`,
        { lines: Array(length).fill({ amount: 1, tags: ["a"] }) },
      );
    expect((await quotes(10)).coupons.nodes[0].discount.quote.amountOff).toBe(1);
    await expect(quotes(300)).rejects.toMatchObject({ code: "TOO_COMPLEX" });
  });

  test("an event that arrives late counts in its own period, and empty periods are listed", async () => {
    const { id } = await app.newCoupon();
    for (const minutes of [[3, 5], [1], [4, 3, 0]]) {
      await backdate(
        app,
        id,
        minutes.map((minute) => [`2026-05-01T10:0${minute}:30Z`]),
      );
      await rollUp(service);
    }
    const range = { from: "2026-05-01T10:01:00Z", to: "2026-05-01T10:07:00Z", step: "MINUTE" };
    expect((await claimsBy(id, range)).map(([, claims]) => claims)).toEqual([1, 0, 2, 1, 1, 0]);
    expect((await stats(id)).claims).toBe(6);
  });

  test("a search finds text in a name or a code, whatever its case", async () => {
    const names = [
      "ÉTÉ indien",
      "Große Woche",
      "ΕΚΠΤΩΣΕΙΣ",
      "Скидка",
      "İNDİRİM",
      "50% off_",
      "50 [a.c\\",
    ];
    for (const name of [...names, "ＶＩＰ割引", "Cafe\u0301 🎉"]) await app.newCoupon({ name });
    await app.newCoupon({ name: "Hidden", code: "Spring-10", visibility: "UNLISTED" });
    const found = async (search, client = service) =>
      (await client.coupons({ search })).nodes.map(({ name }) => name);
    for (const [search, ...expected] of [
      [" été ", "ÉTÉ indien"],
      ["GROSSE", "Große Woche"],
      ["ß", "Große Woche"],
      ["εκπτωσεις", "ΕΚΠΤΩΣΕΙΣ"],
      ["сКИД", "Скидка"],
      ["indirim", "İNDİRİM"],
      ["vip割", "ＶＩＰ割引"],
      ["CAFÉ 🎉", "Cafe\u0301 🎉"],
      ["%", "50% off_"],
      ["_", "50% off_"],
      ["[a.c\\", "50 [a.c\\"],
      ["50", "50 [a.c\\", "50% off_"],
      ["RING-1", "Hidden"],
      ["5_"],
      ["s.le"],
      ["hidden spring"],
    ]) {
      expect([search, ...(await found(search))]).toEqual([search, ...expected]);
    }
    expect(await found("spring", app.user("ann"))).toEqual([]);
    expect(await found("woche", app.user("ann"))).toEqual(["Große Woche"]);
    expect(await found(" ")).toEqual(await found(null));
    await expect(found("a\0")).rejects.toThrow("search must not hold a NUL");
  });
});
