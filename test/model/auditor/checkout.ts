import { isSameTarget } from "./money.ts";
import { CONTRACT, TOO_FEW, TOO_MANY } from "./promises.ts";
import { isDueBack, orderAt, statesDuring } from "./timelines.ts";

/** The rules that span a claim, its coupon and its order, whoever made the change. */
export function checkCheckout(timelines, endedAt, report) {
  for (const timeline of timelines.values()) {
    if ("holders" in timeline[0]) continue;
    for (const [n, before] of timeline.slice(0, -1).entries()) {
      checkStep(before, timeline[n + 1], timelines, report);
    }
    const last = timeline.at(-1);
    if (last.ofOrder && last.state === "AVAILABLE") {
      report(TOO_FEW, "a claim of an order was left available", last.event);
    }
    if (isDueBack(last, timelines.get(last.couponId).at(-1), endedAt)) {
      report(TOO_FEW, "a unit that was due back was never collected", last.event);
    }
  }
}

function checkStep(before, after, timelines, report) {
  const { event, at, coupon } = after;
  const isOrphaned = before.ofOrder && before.version > 1 && before.state === "AVAILABLE";
  if (isOrphaned && after.state !== "RETURNED") {
    report(TOO_FEW, "a claim of an order was left available", event);
  }
  if (event.actor === "system" && !isOrphaned) {
    const isLapse = event.data.lapsed && before.state === "RESERVED" && !orderAt(before, at);
    const isRestock = after.state === "RETURNED" && isDueBack(before, coupon, at);
    if (!isLapse && !isRestock) report(CONTRACT, "a claim was collected that was not due", event);
  }

  const orderId = after.order?.orderId;
  if (!orderId || orderAt(before, at) === orderId || event.type === "claim.extended") return;
  if (before.ofOrder && before.version > 1) {
    report(CONTRACT, "a claim of an order was taken a second time", event);
  }
  if (coupon.redemptionsPaused) {
    report(CONTRACT, "an order took a claim while redemptions were paused", event);
  }
  // The feed may show the other claim's release late, so it must have outlasted the request.
  const isKept = (other) =>
    after.witnesses.every((request) =>
      statesDuring(timelines.get(other.id), request).every(
        (state) => state.version < other.version || orderAt(state, at) === orderId,
      ),
    );
  const others = after.othersOfOrder.filter((other) => isSameTarget(other, after));
  if (others.some((other) => orderAt(other, at) === orderId && isKept(other))) {
    report(TOO_MANY, "an order has two claims", event);
  }
}
