import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { useSockets, WATCH } from "./sockets.ts";

const app = useApp();
const { open, connect } = useSockets();
const selecting = (fields) => `subscription ($id: ID!) { couponUpdated(id: $id) { ${fields} } }`;
const aliases = (count, field) => Array.from({ length: count }, (_, n) => `a${n}: ${field}`).join();

test.each([
  ["a query", "query ($id: ID!) { coupon(id: $id) { id } }", "BAD_REQUEST"],
  ["a mutation", "mutation ($id: ID!) { pauseCoupon(id: $id) { __typename } }", "BAD_REQUEST"],
  ["a syntax error", "subscription {", "GRAPHQL_PARSE_FAILED"],
  ["an empty document", "", "GRAPHQL_PARSE_FAILED"],
  ["an unknown field", selecting("nothing"), "GRAPHQL_VALIDATION_FAILED"],
  [
    "a missing variable",
    "subscription ($other: ID!) { couponUpdated(id: $other) { id } }",
    "BAD_USER_INPUT",
  ],
  [
    "two operations and no name",
    ["A", "B"].map((name) => WATCH.replace("(", `${name}(`)).join(" "),
    "OPERATION_RESOLUTION_FAILURE",
  ],
  [
    "a skipped root field",
    WATCH.replace("$id)", "$id) @skip(if: true)"),
    "GRAPHQL_VALIDATION_FAILED",
  ],
  ["claims", selecting("claims(first: 1) { nodes { id } }"), "TOO_COMPLEX"],
  [
    "claims under an alias in a fragment",
    `${selecting("...F")} fragment F on Coupon { mine: claims { nodes { id } } }`,
    "TOO_COMPLEX",
  ],
  ["too many aliases", selecting(aliases(101, "id")), "TOO_COMPLEX"],
  ["too high a cost", selecting(aliases(11, "metadata")), "TOO_COMPLEX"],
])("%s is refused, and the socket stays usable", async (_, query, code) => {
  const { id } = await app.newCoupon();
  const connection = await connect(app, app.admin);

  const { extensions } = await connection.watch(id, query).refusal();
  expect(extensions).toEqual({ code, retryable: false });
  await connection.watch(id).sees({ version: 1 });
});

test("a document may hold other operations, which are not held to a subscription's limits", async () => {
  const query = `${WATCH.replace("(", "Watch(")} query Wallet { claims { nodes { id } } }`;
  const connection = await connect(app, app.service);
  await connection.watch((await app.newCoupon()).id, query, "Watch").sees({ stock: 10 });
});

test("a field's error is spelled as it is over HTTP", async () => {
  const { id } = await app.newCoupon();
  const fields = 'discount { quote(subtotal: -1, currency: "USD") { total } }';
  const { errors } = await app.service.post(`{ coupon(id: "${id}") { ${fields} } }`);
  const { message, extensions } = errors[0];

  const watch = (await connect(app, app.service)).watch(id, selecting(fields));
  expect(await watch.refusal()).toMatchObject({ message, extensions });
});

test.each([
  ["over 16 KiB", "x".repeat(16 * 1024 + 1), 1009],
  ["that is not JSON", "{", 4400],
])("a message %s closes the socket and leaves the log as JSON", async (_, text, code) => {
  const { socket, closed } = await open(app);
  socket.send(text);
  expect((await closed).code).toBe(code);
  expect(app.servers[0].lines.filter((line) => !line.startsWith("{"))).toEqual([]);
});

test("a socket holds 100 subscriptions and a user 200", async () => {
  const { id } = await app.newCoupon();
  const join = () => connect(app, app.user("greedy"));
  for (const connection of [await join(), await join()]) {
    const watches = Array.from({ length: 100 }, () => connection.watch(id));
    for (const watch of watches) await watch.sees({ stock: 10 });
    expect((await connection.watch(id).refusal()).extensions.code).toBe("TOO_COMPLEX");
  }
  expect((await (await join()).watch(id).refusal()).extensions.code).toBe("RATE_LIMITED");
  await (await connect(app, app.user("modest"))).watch(id).sees({ stock: 10 });
});

test("a client that asks and never reads is dropped", async () => {
  const { socket, send, closed } = await connect(app, app.service);
  const payload = { padding: "x".repeat(16_000) };
  socket.pause();
  await eventually(() => {
    for (let n = 0; n < 50; n++) send({ type: "ping", payload });
    // Keeps the keep-alive from being what drops it.
    socket.pong();
    return socket.readyState !== socket.OPEN;
  });

  socket.resume();
  expect((await closed).code).toBe(1006);
});
