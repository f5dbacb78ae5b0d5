import { expect, test } from "@jest/globals";
import { LIMITS } from "../../src/domain/limits.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { useSockets, WATCH } from "./sockets.ts";

const SOCKETS = 80;
const app = useApp({ env: { COUPOND_MAX_SUBSCRIPTIONS: `${SOCKETS}` } });
const { open, connect } = useSockets();
const signIn = async ({ token }) => (await open(app)).init({ authorization: `Bearer ${token}` });
const refused = (text) => ({ code: 1013, reason: expect.stringContaining(text) });

test("a user has a cap on sockets, and all users leave a quarter for keys", async () => {
  for (let n = 0; n < LIMITS.userSockets; n++) await connect(app, app.user("greedy"));
  expect(await signIn(app.user("greedy"))).toEqual(refused(`${LIMITS.userSockets}`));
  for (let n = LIMITS.userSockets; n < 0.75 * SOCKETS; n++) await connect(app, app.user(`u${n}`));
  expect(await signIn(app.user("late"))).toEqual(refused("capacity"));
  expect(await signIn(app.service)).toBe("acknowledged");
});

test("sockets that have not signed in make way for newer ones", async () => {
  const silent = [];
  while (silent.length < 2 * SOCKETS) silent.push(await open(app));
  expect(await signIn(app.user("ann"))).toBe("acknowledged");
  expect(await silent[0].closed).toEqual(refused("waiting to sign in"));
});

test("users' subscriptions leave a quarter for keys", async () => {
  const { id } = await app.newCoupon();
  const ann = await connect(app, app.user("ann"));
  for (let n = 0; n < 0.75 * SOCKETS; n++) await ann.watch(id).sees({ stock: 10 });
  const late = (await connect(app, app.user("bob"))).watch(id);
  expect((await late.refusal()).extensions.code).toBe("OVERLOADED");
  await (await connect(app, app.service)).watch(id).sees({ stock: 10 });
});

test("the documents that a user's subscriptions keep alive count against that user", async () => {
  const { id } = await app.newCoupon();
  const filler = `query Other { ${'coupon(id: "a") { id } '.repeat(100)} }`;
  const large = (n) => `${WATCH.replace("(", "Watch(")} ${filler} #${n}`;
  const ann = await connect(app, app.user("ann"));
  const tryWatch = async (n) => {
    const watch = ann.watch(id, large(n), "Watch");
    await eventually(() => watch.errors || watch.updates[0]);
    return watch;
  };
  const watches = [];
  while (!watches.at(-1)?.errors && watches.length < 20)
    watches.push(await tryWatch(watches.length));
  expect(watches.at(-1).errors).toMatchObject([{ extensions: { code: "RATE_LIMITED" } }]);
  await (await connect(app, app.user("bob"))).watch(id).sees({ stock: 10 });

  for (const watch of watches) watch.stop();
  await eventually(async () => !(await tryWatch(0)).errors);
});

test("a message in very many fragments closes the socket", async () => {
  const { socket, closed } = await open(app);
  for (let n = 0; n < 100; n++) socket.send(" ", { fin: false });
  expect((await closed).code).toBe(1008);
});
