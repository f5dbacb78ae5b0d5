// The thread that runs the embedded database. It says when it is ready, and closes on any message.
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { openDurable } from "./durable-pglite.ts";
import { shareSession } from "./session.ts";
import { listen } from "./socket-server.ts";
import { startUpkeep } from "./upkeep.ts";

export type WorkerData = { folder: string; socket: string };
export type WorkerMessage = { type: "ready" } | { type: "warning" | "fatal"; text: string };

const { folder, socket } = workerData as WorkerData;
const parent = parentPort!;
const post = (message: WorkerMessage): void => parent.postMessage(message);

const database = await openDurable(folder, (text) => {
  post({ type: "fatal", text });
  process.exit(1);
});
const session = shareSession(database);
const stopListening = await listen(socket, session);
const stopUpkeep = startUpkeep(database, session.join(), (text) => post({ type: "warning", text }));
post({ type: "ready" });

await once(parent, "message");
await Promise.all([stopUpkeep(), stopListening()]);
await database.close();
process.exit(0);
