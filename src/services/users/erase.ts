// Claims are voided before they lose the user's id, so a call that is cut short can be sent again.
import { readClaims } from "../../db/claims/find.ts";
import type { Database } from "../../db/database.ts";
import { probeWrite } from "../../db/health.ts";
import { lockRows } from "../../db/locks.ts";
import { readNewestClaims, replaceUserId } from "../../db/users/erase.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import { isUnspent, type Claim } from "../../domain/claim.ts";
import { eraseUserInput } from "../../domain/input/administration.ts";
import { check } from "../../domain/input/check.ts";
import { LIMITS } from "../../domain/limits.ts";
import { asContended, isRefusal, type ChangeResult } from "../../domain/result.ts";
import { revokeClaims } from "../claims/revoke-and-extend.ts";
import type { Services } from "../services.ts";

const CLAIMS_PER_CALL = LIMITS.bulkSize;
const EVENTS_PER_CALL = 10_000;

/** `changed` counts the claims that no longer name the user. */
export async function eraseUser(
  services: Pick<Services, "db" | "loaders" | "claimWrites" | "mutex">,
  caller: Caller,
  given: { userId: string },
): Promise<ChangeResult> {
  authorise(caller, "administer");
  const input = check(eraseUserInput, given);
  if (isRefusal(input)) return input;
  const { db, mutex } = services;
  const { userId } = input;

  const claims = withinEventLimit(await readNewestClaims(db, userId, CLAIMS_PER_CALL));
  if (claims.length === 0) {
    // An earlier call may have done it all, and this answer has to be as durable as that one's.
    await probeWrite(db);
    return { kind: "change", changed: 0, hasMore: false };
  }

  const ids = claims.filter(isUnspent).map(({ id }) => id);
  const voided = ids.length > 0 ? await revokeClaims(services, caller, { ids }) : null;
  if (voided && isRefusal(voided)) return voided;

  // One at a time, so that erasures that wait for locks hold one connection between them.
  const changed = await mutex("erasure", () => eraseClaims(db, userId, claims)).catch(asContended);
  if (typeof changed !== "number") {
    // A refusal would say that nothing was written.
    return voided?.changed ? { kind: "change", changed: 0, hasMore: true } : changed;
  }
  return { kind: "change", changed, hasMore: (await readNewestClaims(db, userId, 1)).length > 0 };
}

/** The first claim, and as many more as fit. A claim has one event for each of its versions. */
function withinEventLimit(claims: Claim[]): Claim[] {
  let events = 0;
  return claims.filter(({ version }, n) => (events += version) <= EVENTS_PER_CALL || n === 0);
}

function eraseClaims(db: Database, userId: string, claims: Claim[]): Promise<number> {
  const ids = claims.map(({ id }) => id);
  return db.transaction(async (tx) => {
    await lockRows(tx, ids);
    // Another call may have erased a claim meanwhile. One that a refund has restored is left for the next.
    const ready = [...(await readClaims(tx, "id", ids)).values()]
      .filter((claim) => claim.userId === userId && !isUnspent(claim))
      .map(({ id }) => id);
    if (ready.length > 0) await replaceUserId(tx, userId, ready);
    return ready.length;
  });
}
