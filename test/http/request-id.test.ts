import { expect, test } from "@jest/globals";
import { once } from "node:events";
import WebSocket from "ws";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { eventually } from "../support/eventually.ts";
import { operations } from "../support/operations.ts";

const app = useApp();
const traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
const idOf = ({ headers }) => headers["x-request-id"];
const logged = (text) => eventually(() => app.servers[0].logs.find(({ msg }) => msg === text));

test("every kind of answer has an id of its own", async () => {
  const paths = ["/", "/healthz", "/metrics", "/nowhere", "/graphiql/main.css", "/graphql"];
  const socket = new WebSocket(`${app.url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  const answers = await Promise.all([
    once(socket, "upgrade").then(([response]) => response),
    ...paths.map((path) => send(app.url + path)),
    send(`${app.url}/graphql`, { method: "OPTIONS" }),
    app.admin.post("{ __typename }"),
  ]);
  socket.terminate();
  expect(answers.map(idOf)).toEqual(answers.map(() => expect.stringMatching(/^[\w-]{10,}$/)));
  expect(new Set(answers.map(idOf)).size).toBe(answers.length);
});

test("a caller's id is kept if it is well formed, and replaced if not", async () => {
  const answerTo = async (id) =>
    idOf(await app.admin.post("{ __typename }", {}, { "x-request-id": id }));
  for (const id of ["9b2f6c1e-0d3a-4a57-8a11-5f0c2d7e4b90", "Root=1-67891233-abcdef012345"]) {
    expect(await answerTo(id)).toBe(id);
  }
  for (const id of ["", 'a" b', "<script>", "x".repeat(201)]) {
    expect(await answerTo(id)).toMatch(/^[\w-]{10,20}$/);
  }
});

test("a conflict is logged with the answer's id and the trace context", async () => {
  const { id } = await app.newCoupon();
  const stale = { id, expectedVersion: 9 };
  const answer = await app.admin.post(operations.pauseCoupon, stale, { traceparent });
  expect(await logged("conflict")).toMatchObject({ requestId: expect.any(String), traceparent });
  expect((await logged("conflict")).requestId).toBe(idOf(answer));
});

test("a failure is logged with them too", async () => {
  const { id: couponId } = await app.newCoupon();
  await app.sql("ALTER TABLE claims ADD CHECK (user_id <> 'unlucky')");
  const headers = { traceparent, "x-request-id": "order-17" };
  const claim = { couponId, userId: "unlucky" };
  expect((await app.admin.post(operations.claimCoupon, claim, headers)).status).toBe(500);
  expect(await logged("request failed")).toMatchObject({ requestId: "order-17", traceparent });
});
