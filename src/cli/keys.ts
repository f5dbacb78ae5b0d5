import { COMMAND } from "../domain/caller.ts";
import { OperatorError } from "../domain/fault.ts";
import type { StoredKey } from "../domain/key.ts";
import { isRefusal, type KeyResult, type KeySuccess } from "../domain/result.ts";
import { isoTime } from "../domain/time.ts";
import { createKey, findKeys, revokeKey } from "../services/keys/manage.ts";
import { withServices } from "./with-services.ts";

/** Only the secret goes to stdout, so that a script can capture it. */
export async function create(
  name: string,
  options: { role: string; json?: boolean },
): Promise<void> {
  const input = { name, role: options.role.toUpperCase() };
  const { key, secret } = accepted(
    await withServices((services) => createKey(services, COMMAND, input)),
  );
  if (options.json) return console.log(JSON.stringify({ ...describe(key), secret }));
  console.error(`Made ${key.id} with the role ${key.role}. Its secret is shown only this once:`);
  console.log(secret);
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const keys = (await withServices((services) => findKeys(services, COMMAND))).map(describe);
  if (json) return console.log(JSON.stringify(keys));
  if (keys.length === 0) return console.log("No stored keys. Make one with `coupond keys create`.");

  const header = {
    id: "ID",
    role: "ROLE",
    createdAt: "CREATED",
    revokedAt: "REVOKED",
    name: "NAME",
  };
  const lines = [header, ...keys].map(({ id, role, createdAt, revokedAt, name }) =>
    [id.padEnd(29), role.padEnd(7), ...[createdAt, revokedAt].map(timeCell), name].join("  "),
  );
  console.log(lines.join("\n"));
}

export async function revoke(id: string): Promise<void> {
  const { key } = accepted(await withServices((services) => revokeKey(services, COMMAND, { id })));
  console.log(`Revoked ${key.id} (${key.name}). It stops on every instance within five seconds.`);
}

function accepted(result: KeyResult): KeySuccess {
  if (isRefusal(result)) throw new OperatorError(result.message);
  return result;
}

/** A key as the API spells it. */
const describe = (key: StoredKey) => ({
  ...key,
  createdAt: isoTime(key.createdAt),
  revokedAt: isoTime(key.revokedAt),
});

const timeCell = (time: string | null): string => (time ?? "-").padEnd(24);
