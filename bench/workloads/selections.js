import assert from "node:assert/strict";
import { claimAll, newClaim, PLENTY } from "../load/seed.js";
import { timeCalls } from "../load/timing.js";
import { CLAIMS, COUPONS_WITH_CLAIMS } from "../operations.js";
import { withProduct } from "../servers/product.js";

const first = 1000;
const CLAIMS_EACH = 5;

async function timePage(server, label, query, isWhole) {
  const send = async () => {
    const { nodes } = await server.call(query, { first });
    assert.equal(nodes.filter(isWhole).length, first);
  };
  await timeCalls(send);
  return { ...(await timeCalls(send)), table: "latency", label };
}

async function readPages(server) {
  const couponIds = await server.createCoupons(first, PLENTY);
  for (let pass = 0; pass < CLAIMS_EACH; pass++) {
    await claimAll(
      server,
      couponIds.map((id) => newClaim(id)),
    );
  }
  await server.settle();
  const hasCoupon = ({ coupon }) => coupon.id;
  const hasClaims = ({ claims }) => claims.nodes.length === CLAIMS_EACH;
  return [
    await timePage(server, "1,000 claims, each with its own coupon", CLAIMS, hasCoupon),
    await timePage(server, "1,000 coupons, each with 5 claims", COUPONS_WITH_CLAIMS, hasClaims),
  ];
}

export const SELECTIONS = {
  trials: [{ name: "Large selections", run: (bench) => withProduct(bench, {}, readPages) }],
};
