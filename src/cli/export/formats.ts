import { stringify } from "csv-stringify/sync";
import { claimStatus, liveReservation, type Claim } from "../../domain/claim.ts";
import { isoTime } from "../../domain/time.ts";
import { exactNumber, inertText } from "./spreadsheet.ts";

type Value = string | number | boolean | null | undefined;

const COLUMNS: Record<string, (claim: Claim) => Value> = {
  id: (claim) => claim.id,
  couponId: (claim) => claim.couponId,
  code: (claim) => claim.code,
  userId: (claim) => claim.userId,
  status: claimStatus,
  version: (claim) => claim.version,
  countsAsIssued: (claim) => claim.state !== "RETURNED",
  claimedAt: (claim) => isoTime(claim.claimedAt),
  expiresAt: (claim) => isoTime(claim.expiresAt),
  orderId: (claim) => (claim.redemption ?? liveReservation(claim))?.orderId,
  reservedUntil: (claim) => isoTime(liveReservation(claim)?.expiresAt ?? null),
  redeemedAt: ({ redemption }) => isoTime(redemption?.redeemedAt ?? null),
  subtotal: ({ redemption }) => redemption?.subtotal,
  amountOff: ({ redemption }) => redemption?.amountOff,
  total: ({ redemption }) => redemption && redemption.subtotal - redemption.amountOff,
  currency: ({ redemption }) => redemption?.currency,
};

/** The columns whose text could look like anything. */
const FREE_TEXT = new Set(["code", "userId", "orderId"]);

const ENTRIES = Object.entries(COLUMNS);
const CSV = { record_delimiter: "windows" } as const;

export interface Format {
  header: string;
  lines(claims: Claim[]): string;
}

export const FORMATS = {
  csv: {
    // Without the byte order mark, Excel reads UTF-8 in the system's own code page.
    header: stringify([Object.keys(COLUMNS)], { ...CSV, bom: true }),
    lines: (claims) => stringify(claims.map(cellsOf), CSV),
  },
  jsonl: {
    header: "",
    lines: (claims) => claims.map((claim) => `${JSON.stringify(recordOf(claim))}\n`).join(""),
  },
} satisfies Record<string, Format>;

function cellsOf(claim: Claim): string[] {
  return ENTRIES.map(([name, read]) => {
    const text = read(claim) ?? "";
    if (typeof text === "number") return exactNumber(text);
    return FREE_TEXT.has(name) ? inertText(String(text)) : String(text);
  });
}

export function recordOf(claim: Claim): Record<string, Value> {
  const record: Record<string, Value> = {};
  for (const [name, read] of ENTRIES) record[name] = read(claim) ?? null;
  return record;
}
