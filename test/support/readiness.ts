import { send } from "./client.ts";
import { eventually } from "./eventually.ts";

export const readiness = async (server) => (await send(`${server.url}/readyz`)).status;

/** The probe gives up after a second, so on a busy machine one 503 proves nothing. */
export const untilReady = (server) => eventually(async () => (await readiness(server)) === 200);

/** Waits until `/readyz` of every instance gives this status. */
export const untilAllSay = (app, status) =>
  eventually(async () =>
    (await Promise.all(app.servers.map(readiness))).every((said) => said === status),
  );
