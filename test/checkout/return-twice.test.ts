import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { newClaim } from "./shop.ts";

const app = useApp({ instances: 2 });

test("two instances that give back a coupon's only claim at once make one change and one replay", async () => {
  for (let round = 0; round < 20; round++) {
    const { id, coupon } = await newClaim(app);
    const answers = await Promise.all([0, 1].map((n) => app.on(n).service.cancelClaim({ id })));
    expect(answers.map(({ replayed }) => replayed).sort()).toEqual([false, true]);
    expect(await app.admin.coupon({ id: coupon.id })).toMatchObject({ issued: 0, version: 3 });
  }
});
