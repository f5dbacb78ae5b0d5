// The embedded database runs in a worker thread, which only the built code can start.
import { attachEmbedded } from "../../dist/embedded/open.js";
import { sql } from "./postgres.js";

export { attachEmbedded, openEmbedded } from "../../dist/embedded/open.js";

/** Runs one statement on the embedded database in `dataDir`, whether or not a server has it open. */
export async function embeddedSql(dataDir, text, values?) {
  const { url, close } = await attachEmbedded(dataDir);
  try {
    return await sql(url, text, values);
  } finally {
    await close();
  }
}
