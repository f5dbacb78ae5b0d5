// The thread that runs the embedded database. It posts a message when ready, and closes on getting one.
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { openDurable } from "./durable-pglite.ts";
import { shareSession } from "./session.ts";
import { listen } from "./socket-server.ts";
import { startUpkeep } from "./upkeep.ts";

export type WorkerData = { folder: string; socket: string };

const { folder, socket } = workerData as WorkerData;
const parent = parentPort!;

const database = await openDurable(folder);
const takeTurn = shareSession(database);
const stopListening = await listen(socket, takeTurn);
const stopUpkeep = startUpkeep(database, takeTurn);
parent.postMessage("ready");

await once(parent, "message");
stopUpkeep();
stopListening();
await takeTurn();
await database.close();
process.exit(0);
