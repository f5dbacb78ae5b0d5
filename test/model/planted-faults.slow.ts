import { afterEach, expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { useApp } from "../support/app.ts";
import { audit } from "./auditor/audit.ts";
import { CONTRACT, DURABLE, LOST_EDIT, RETRY, TOO_FEW, TOO_MANY } from "./auditor/promises.ts";
import { recordHistory } from "./record-history.ts";

const app = useApp({
  instances: 2,
  env: { COUPOND_USER_MUTATIONS_PER_MINUTE: "1000000", COUPOND_WRONG_CODES_PER_MINUTE: "1000000" },
});

// Each fault is a trigger that corrupts the real servers' writes behind their backs.
const FAULTS = [
  {
    fault: "the last unit is never taken from stock",
    on: "UPDATE ON coupons",
    body: "NEW.stock := greatest(NEW.stock, 1)",
    finding: { promise: TOO_MANY, what: "more are out than the quantity" },
  },
  {
    fault: "claims are stored under another user",
    on: "INSERT ON claims",
    body: "NEW.user_id := NEW.id",
    finding: { promise: TOO_MANY, what: "a user passed the limit in force" },
  },
  {
    fault: "a claim empties the stock",
    on: "UPDATE ON coupons",
    body: "IF NEW.stock < OLD.stock THEN NEW.stock := 0; END IF",
    finding: { promise: TOO_FEW, what: "SOLD_OUT was true at no moment of the request" },
  },
  {
    fault: "changes to claims are acknowledged and not stored",
    on: "UPDATE ON claims",
    body: "IF NEW.state <> 'RETURNED' THEN NEW := OLD; END IF",
    finding: { promise: DURABLE, what: "a row is not as its last change left it" },
  },
  {
    fault: "idempotency keys are forgotten",
    on: "INSERT ON claims",
    body: "NEW.idempotency_key := NULL",
    finding: { promise: RETRY, what: "a retry did not get the first result" },
  },
  {
    fault: "which fields were edited is forgotten",
    on: "UPDATE ON coupons",
    body: "NEW.field_versions := '{}'",
    finding: { promise: LOST_EDIT, what: "a write went ahead in place of VERSION_CONFLICT" },
  },
  {
    fault: "some events lose their claim",
    on: "INSERT ON events",
    body: "IF NEW.position % 7 = 0 THEN NEW.claim_id := 'lost'; END IF",
    finding: { promise: CONTRACT, what: "the feed skips, repeats or reorders a version" },
  },
  {
    fault: "a claim issued for an order is stored as a wallet's",
    on: "INSERT ON claims",
    body: "NEW.belongs_to_order := false",
    finding: { promise: TOO_FEW, what: "a claim of an order was left available" },
  },
  {
    fault: "a claim in a wallet is not found by its promo code",
    on: "INSERT ON claims",
    body: "IF NOT NEW.belongs_to_order THEN NEW.expires_at := '2000-01-01'; END IF",
    finding: { promise: CONTRACT, what: "a code led to another claim than was due" },
  },
  {
    fault: "the order that spent a claim is forgotten",
    on: "INSERT OR UPDATE ON claims",
    body: "IF NEW.state = 'REDEEMED' THEN NEW.order_id := NEW.id; END IF",
    finding: { promise: TOO_MANY, what: "an order has two claims" },
  },
  {
    fault: "refunded orders are forgotten",
    on: "UPDATE ON claims",
    body: "NEW.reversed_orders := '{}'",
    finding: { promise: RETRY, what: "a write went ahead in place of ORDER_REVERSED" },
  },
  {
    fault: "an adjustment keeps the old amount",
    on: "UPDATE ON claims",
    body: "IF NEW.subtotal > OLD.subtotal THEN NEW.amount_off := OLD.amount_off; END IF",
    finding: { promise: DURABLE, what: "a row is not as its last change left it" },
  },
  {
    fault: "a revoked claim stays good",
    on: "UPDATE ON claims",
    body: "IF NEW.state = 'VOIDED' AND OLD.state = 'AVAILABLE' THEN NEW.state := OLD.state; END IF",
    finding: { promise: CONTRACT, what: "a write went ahead in place of CLAIM_CANCELLED" },
  },
  {
    fault: "an extension is not stored",
    on: "UPDATE ON claims",
    body: "NEW.expires_at := OLD.expires_at",
    finding: { promise: DURABLE, what: "a row is not as its last change left it" },
  },
  {
    fault: "a pause of redemptions is not stored",
    on: "UPDATE ON coupons",
    body: "IF NEW.redemptions_paused THEN NEW.redemptions_paused := false; NEW.state := OLD.state; END IF",
    finding: { promise: CONTRACT, what: "an order took a claim while redemptions were paused" },
  },
  {
    fault: "holds lapse early",
    on: "INSERT ON claims",
    body: "NEW.reserved_until := NEW.reserved_until - interval '1 hour'",
    finding: { promise: CONTRACT, what: "a claim was collected that was not due" },
  },
  {
    fault: "holds never lapse",
    on: "INSERT ON claims",
    body: "NEW.reserved_until := NEW.reserved_until + interval '1 hour'",
    finding: { promise: TOO_FEW, what: "a unit that was due back was never collected" },
  },
  {
    fault: "expired claims are restocked unasked",
    on: "INSERT OR UPDATE ON coupons",
    body: "NEW.restock_expired := true",
    finding: { promise: CONTRACT, what: "a claim was collected that was not due" },
  },
  {
    fault: "expired claims are never restocked",
    on: "INSERT OR UPDATE ON coupons",
    body: "NEW.restock_expired := false",
    finding: { promise: TOO_FEW, what: "a unit that was due back was never collected" },
  },
  {
    fault: "a patch of the discount drops the cap",
    on: "UPDATE ON coupons",
    body: "IF NEW.discount <> OLD.discount THEN NEW.discount := NEW.discount - 'maxAmountOff'; END IF",
    finding: { promise: DURABLE, what: "a row is not as its last change left it" },
  },
];

/** These need coupons with pools, period limits, budgets or richer discounts. */
const FAULTS_OF_EXTRAS = [
  {
    fault: "claims are not counted in their period",
    on: "UPDATE ON coupons",
    body: `IF NEW.usage #> '{periods,0}' IS NOT NULL THEN NEW.usage := jsonb_set(NEW.usage, '{periods,0,used}', '0'); END IF`,
    finding: { promise: TOO_MANY, what: "a write went ahead in place of PERIOD_LIMIT_REACHED" },
  },
  {
    fault: "one claim fills a period",
    on: "UPDATE ON coupons",
    body: `IF NEW.usage #> '{periods,0}' IS NOT NULL THEN NEW.usage := jsonb_set(NEW.usage, '{periods,0,used}', NEW.usage #> '{periods,0,max}'); END IF`,
    finding: {
      promise: TOO_FEW,
      what: "PERIOD_LIMIT_REACHED was true at no moment of the request",
    },
  },
  {
    fault: "a budget forgets what is spent and held",
    on: "UPDATE ON coupons",
    body: `IF NEW.budgets <> '[]' THEN NEW.usage := jsonb_set(NEW.usage, '{budgets,0}', (NEW.budgets -> 0) || '{"spent": 0, "held": 0}'); END IF`,
    finding: { promise: TOO_MANY, what: "more is spent and held than the budget" },
  },
  {
    fault: "the rest of a budget is held by nobody",
    on: "UPDATE ON coupons",
    body: `IF NEW.usage #> '{budgets,0}' IS NOT NULL THEN NEW.usage := jsonb_set(NEW.usage, '{budgets,0,held}', to_jsonb((NEW.usage #> '{budgets,0,amount}')::bigint - (NEW.usage #> '{budgets,0,spent}')::bigint)); END IF`,
    finding: { promise: TOO_FEW, what: "BUDGET_EXHAUSTED was true at no moment of the request" },
  },
  {
    fault: "a pool code stays unused when it is taken",
    on: "UPDATE ON pool_codes",
    body: `NEW.claim_id := NULL`,
    finding: { promise: TOO_MANY, what: "a claim got a pool code that was not unused" },
  },
  {
    fault: "a pool code never comes back",
    on: "UPDATE ON pool_codes",
    body: `NEW.claim_id := coalesce(NEW.claim_id, OLD.claim_id)`,
    finding: { promise: DURABLE, what: "a pool code is not as its last change left it" },
  },
  {
    fault: "a pool's codes are not counted as unused",
    on: "UPDATE ON coupons",
    body: `NEW.pool := jsonb_set(NEW.pool, '{unused}', '0')`,
    finding: { promise: TOO_FEW, what: "OUT_OF_CODES was true at no moment of the request" },
  },
  {
    fault: "a claim loses its other currencies",
    on: "INSERT ON claims",
    body: `NEW.discount := NEW.discount - 'otherCurrencies'`,
    finding: { promise: CONTRACT, what: "CURRENCY_MISMATCH was true at no moment of the request" },
  },
  {
    fault: "a claim on shipping is stored as one on goods",
    on: "INSERT ON claims",
    body: `NEW.discount := NEW.discount - 'appliesTo'`,
    finding: { promise: CONTRACT, what: "an answer differs from the request or from the feed" },
  },
  {
    fault: "a claim loses its tags",
    on: "INSERT ON claims",
    body: `NEW.discount := NEW.discount - 'itemTags' - 'excludedTags'`,
    finding: { promise: CONTRACT, what: "a write went ahead in place of NO_ELIGIBLE_ITEMS" },
  },
];

afterEach(() => app.sql("DROP FUNCTION IF EXISTS fault CASCADE"));

test.each([...FAULTS, ...FAULTS_OF_EXTRAS.map((fault) => ({ ...fault, extras: 100 }))])(
  "the auditor notices when $fault",
  async ({ on, body, finding, extras = 0 }) => {
    await app.sql(`CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql
                 AS $$ BEGIN ${body}; RETURN NEW; END $$`);
    await app.sql(`CREATE TRIGGER fault BEFORE ${on} FOR EACH ROW EXECUTE FUNCTION fault()`);

    // Whether one short history runs into the fault depends on timing.
    const found = [];
    for (let seed = 1; seed <= 20 && !found.some(({ what }) => what === finding.what); seed++) {
      found.push(...audit(await recordHistory(app, seed, 360, extras)));
    }
    expect(found.map(({ promise, what }) => ({ promise, what }))).toContainEqual(finding);
  },
  400_000,
);

test("the auditor finds nothing in the same workload with no fault planted", async () => {
  for (const extras of [0, 100])
    expect(audit(await recordHistory(app, 1, 360, extras))).toEqual([]);
});

test("the auditor imports only its own files and Node's", () => {
  const folder = new URL("auditor/", import.meta.url);
  const imports = readdirSync(folder).flatMap((file) =>
    [...readFileSync(new URL(file, folder), "utf8").matchAll(/from "(.+)"/g)].map(
      ([, path]) => path,
    ),
  );
  expect(imports).toContain("./rules.ts");
  expect(imports.filter((path) => !/^(\.\/[\w-]+\.ts|node:\w+)$/.test(path))).toEqual([]);
});
