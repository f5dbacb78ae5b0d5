import { beforeAll, describe, expect, test } from "@jest/globals";
import {
  buildSchema,
  getIntrospectionQuery,
  getNamedType,
  isLeafType,
  isObjectType,
} from "graphql";
import { readFileSync } from "node:fs";
import { useSockets } from "../subscriptions/sockets.ts";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { eventually } from "../support/eventually.ts";
import { operations } from "../support/operations.ts";
import { ANYONE, CLAIMERS, HOLDERS, KEYS, ROOT_FIELDS, ROUTES, SELECTIONS } from "./roles.ts";

const schema = buildSchema(readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8"));
const app = useApp({
  env: { COUPOND_USER_MUTATIONS_PER_MINUTE: "10000", COUPOND_WRONG_CODES_PER_MINUTE: "10000" },
});
const sockets = useSockets();

const HOLDER = "ann-the-holder";
const callers = { holder: app.user(HOLDER), stranger: app.user("bob"), nobody: app.anonymous };
/** What the documents in the tables are about. */
const ids = { userId: HOLDER };
/** Texts that must never reach a caller, in any answer or header. */
const secrets = {};

beforeAll(async () => {
  for (const role of KEYS) {
    const { secret } = await app.admin.createKey({ name: role, role: role.toUpperCase() });
    callers[role] = app.bearer(secret);
  }
  const otherCurrencies = [{ currency: "EUR", amountOff: 90 }];
  const { id: couponId } = await app.newCoupon({
    code: "SALE",
    perUserLimit: 2,
    discount: { amountOff: 100, currency: "USD", otherCurrencies },
    periodLimits: [{ max: 100, per: "DAY" }],
    budgets: [{ amount: 10_000, currency: "USD" }],
    metadata: "the-margin",
  });
  await app.admin.addCodes({
    couponId,
    codes: ["POOL-SPENT", "POOL-HELD", "POOL-UNUSED", "POOL-REVOKED"],
  });
  await app.newCoupon({ code: "OTHER" });
  const use = (code) => ({
    code,
    userId: HOLDER,
    order: { id: `order-of-${code.length}`, subtotal: 1000, currency: "USD" },
  });
  const { claim: spent } = await app.service.redeemCode(use("POOL-SPENT"));
  const { claim: held } = await app.service.reserveCode(use("POOL-HELD"));
  Object.assign(ids, { couponId, spent: spent.id, held: held.id, code: held.code });

  const ofHolder = [
    HOLDER,
    spent.id,
    held.id,
    spent.code,
    held.code,
    "POOL-SPENT",
    "POOL-HELD",
    "order-of-",
  ];
  const ofEditors = ["POOL-UNUSED", "POOL-REVOKED"];
  Object.assign(secrets, {
    service: ofEditors,
    reader: [...ofEditors, ...ofHolder],
    holder: [...ofEditors, "the-margin"],
    stranger: [...ofEditors, ...ofHolder, "the-margin"],
    nobody: [...ofEditors, ...ofHolder, "the-margin", couponId],
  });
});

/** Asks as each caller, checks that no answer holds a secret, and resolves with them by caller. */
async function askEach(ask) {
  const asked = Object.entries(callers).map(async ([name, caller]) => {
    const answer = await ask(caller);
    const text = JSON.stringify(answer);
    const leaked = (secrets[name] ?? []).filter((secret) => text.includes(secret));
    expect({ name, leaked }).toEqual({ name, leaked: [] });
    return [name, answer];
  });
  return Object.fromEntries(await Promise.all(asked));
}

const whoseAnswer = (answers, passes) =>
  Object.keys(answers)
    .filter((name) => passes(answers[name]))
    .sort();
const sorted = (names) => [...names].sort();
const fill = (document) => document.replace(/\$(\w+)/g, (_, name) => JSON.stringify(ids[name]));

/** The status that each caller should get where only those `allowed` get 200. */
const statusesFor = (allowed) =>
  Object.fromEntries(
    Object.keys(callers).map((name) => [
      name,
      allowed.includes(name) ? 200 : name === "nobody" ? 401 : 403,
    ]),
  );
const statusesOf = (answers) =>
  Object.fromEntries(Object.entries(answers).map(([name, { status }]) => [name, status]));

test("the tables have a row for every field of every type, and no other", () => {
  const inSchema = Object.values(schema.getTypeMap())
    .filter((type) => isObjectType(type) && !type.name.startsWith("__"))
    .flatMap((type) => Object.keys(type.getFields()).map((field) => `${type.name}.${field}`));
  const inTables = [
    ...ROOT_FIELDS.map(({ type, field }) => `${type}.${field}`),
    ...SELECTIONS.flatMap(({ type, fields }) => fields.map((field) => `${type}.${field}`)),
  ];
  expect(sorted([...inTables, "Subscription.couponUpdated"])).toEqual(sorted(inSchema));
});

describe("a root field", () => {
  /** Of the right types, but they name nothing and are valid for nothing. */
  const REQUIRED = {
    ...{ id: "", code: "", orderId: "", userId: "", name: "", expiresAt: "", couponId: "cpn_none" },
    ...{ patch: {}, updates: [], claims: [], codes: [], count: 0, role: "READER" },
    input: { name: "", quantity: 1, discount: {} },
    order: { id: "", subtotal: 1, currency: "" },
  };

  test.each(ROOT_FIELDS)(
    "$field checks the role before the input",
    async ({ type, field, allowed }) => {
      const { args } = schema.getType(type).getFields()[field];
      const required = args.filter((arg) => `${arg.type}`.endsWith("!"));
      const variables = Object.fromEntries(required.map(({ name }) => [name, REQUIRED[name]]));
      const ask = ({ post }) => post(operations[field], variables);
      const answers = await askEach(ask);
      expect(statusesOf(answers)).toEqual(statusesFor(allowed));
      expect(answers.nobody.errors[0].extensions.code).toBe("UNAUTHENTICATED");
      expect(answers.nobody.headers["www-authenticate"]).toBe("Bearer");

      const fromEnvironment = await Promise.all([app.admin, app.service].map(ask));
      expect(fromEnvironment.map(({ status }) => status)).toEqual([
        answers.admin.status,
        answers.service.status,
      ]);
    },
  );
});

describe("an object", () => {
  const ARGUMENTS = {
    "Coupon.timeline": '(from: "2020-01-01T00:00:00Z", to: "2020-01-02T00:00:00Z", step: DAY)',
    "Discount.quote": '(subtotal: 1000, currency: "USD")',
  };

  /** The first object in the answer that has the alias `it`. */
  function findIt(value) {
    if (!value || typeof value !== "object") return undefined;
    return "it" in value ? value : Object.values(value).map(findIt).find(Boolean);
  }

  function select(type, field) {
    const isLeaf = isLeafType(getNamedType(schema.getType(type).getFields()[field].type));
    return `${field}${ARGUMENTS[`${type}.${field}`] ?? ""} ${isLeaf ? "" : "{ __typename }"}`;
  }

  test.each(SELECTIONS)("$name is shown to those whom its row names", async (row) => {
    const { type, via, fields, allowed, isRestricted } = row;
    const selection = `... on ${type} { it: __typename ${fields.map((field) => select(type, field))} }`;
    const answers = await askEach(({ post }) => post(fill(via.replace("…", selection))));
    const codes = Object.values(answers).flatMap(({ errors = [] }) =>
      errors.map(({ extensions }) => extensions.code),
    );
    expect(["FORBIDDEN", "UNAUTHENTICATED"]).toEqual(expect.arrayContaining(codes));

    for (const field of fields) {
      // Null hides a value only if an admin is given one.
      const hasValue = findIt(answers.admin.data)[field] !== null;
      if (isRestricted) expect(hasValue).toBe(true);
      const isShown = ({ data }) => findIt(data) && (!hasValue || findIt(data)[field] !== null);
      expect([field, whoseAnswer(answers, isShown)]).toEqual([field, sorted(allowed)]);
    }
  });
});

describe("a claim", () => {
  const CLAIM = "... on Claim { id code userId poolCode reservation { orderId } }";

  test.each(ROUTES)(
    "is reached by $via only by those whom the row names",
    async ({ via, allowed }) => {
      const answers = await askEach(({ post }) => post(fill(via.replace("…", CLAIM))));
      expect(whoseAnswer(answers, ({ text }) => text.includes(ids.held))).toEqual(sorted(allowed));
    },
  );

  test("gives its ETag, and answers one with 304, only to those who may read it", async () => {
    const document = fill("{ node(id: $held) { __typename } }");
    const { etag } = (await app.admin.get(document)).headers;
    for (const tag of [etag, "*"]) {
      const answers = await askEach(({ get }) => get(document, {}, { "if-none-match": tag }));
      expect(whoseAnswer(answers, ({ status }) => status === 304)).toEqual(sorted(HOLDERS));
    }
  });

  test("cannot be told from a missing one by a reader or a stranger, even with If-Match", async () => {
    const missing = `clm_${"0".repeat(25)}`;
    for (const caller of [callers.reader, callers.stranger]) {
      const answers = async (id) => [
        (await caller.post(operations.node, { id })).text,
        (await caller.post(operations.cancelClaim, { id }, { "if-match": `"${id}.9.x"` })).text,
      ];
      expect(await answers(ids.held)).toEqual(await answers(missing));
    }
  });
});

test("a pool code is checked only by those who may claim, and finds no coupon for a reader", async () => {
  const code = "POOL-UNUSED";
  const answers = await askEach(({ post }) => post(operations.checkCode, { code }));
  expect(statusesOf(answers)).toEqual(statusesFor(CLAIMERS));
  expect(await callers.reader.couponByCode({ code })).toBeNull();
});

describe("a subscription", () => {
  /** Resolves with the first update, or the errors, or how the socket was closed. */
  async function firstUpdate({ token }, selection) {
    const socket = await sockets.open(app);
    const signIn = await socket.init(token && { authorization: `Bearer ${token}` });
    if (signIn !== "acknowledged") return signIn;
    const query = `subscription ($id: ID!) { couponUpdated(id: $id) { it: ${selection} } }`;
    const watch = socket.watch(ids.couponId, query);
    return eventually(() => watch.updates[0] ?? watch.errors);
  }

  test.each([
    ["stock", ANYONE],
    ["metadata", KEYS],
    ["budgets { spent }", KEYS],
    ["pool { unused }", KEYS],
    ["claims(first: 2) { nodes { userId } }", []],
  ])("gives %s to those whom the row names", async (selection, allowed) => {
    const answers = await askEach((caller) => firstUpdate(caller, selection));
    expect(whoseAnswer(answers, ({ it }) => it)).toEqual(sorted(allowed));
  });

  test.each([
    ["codes(first: 3) { nodes { code claim { userId } } }", ["admin", "editor"]],
    ["stats { claims }", KEYS],
  ])("gives %s to no more than a query does", async (selection, allowed) => {
    const answers = await askEach((caller) => firstUpdate(caller, selection));
    expect(allowed).toEqual(expect.arrayContaining(whoseAnswer(answers, ({ it }) => it)));
  });
});

test.each([
  ["/metrics", KEYS],
  ["/healthz", [...ANYONE, "nobody"]],
  ["/readyz", [...ANYONE, "nobody"]],
])("%s answers those whom the row names", async (path, allowed) => {
  const answers = await askEach(({ token }) =>
    send(app.url + path, { headers: token ? { authorization: `Bearer ${token}` } : {} }),
  );
  expect(statusesOf(answers)).toEqual(statusesFor(allowed));
});

test("anyone may introspect", async () => {
  const { __schema } = await app.anonymous.query(getIntrospectionQuery());
  expect(__schema.mutationType.name).toBe("Mutation");
});
