// Pieces of SQL that many statements share.
import { Prisma } from "./generated/client.ts";

/** Any number of values as one parameter, so that a statement's text and cost stay flat. */
export function json(value: unknown): Prisma.Sql {
  return Prisma.sql`${JSON.stringify(value)}::json`;
}

/** An object that the statement looks up by id. Unlike a join, that leaves the planner no choice. */
export function jsonb(value: Record<string, unknown>): Prisma.Sql {
  return Prisma.sql`${JSON.stringify(value)}::jsonb`;
}

/** For ids, codes, numbers and JSON with no free text: none holds a control character. "" is null. */
export function textArray(values: Iterable<string | number | null>): Prisma.Sql {
  return Prisma.sql`string_to_array(${[...values].join("\x7f")}, chr(127), '')`;
}

/**
 * The instant that a status filter's `now()` stands for. A list is read as of this, not of the
 * statement's end, or a row could pass a filter and then show another status.
 */
export const FILTER_TIME = Prisma.sql`floor(extract(epoch FROM now()) * 1000)`;

/** A FROM item that unpacks an outbox row's `events`. Its `ordinality` is an event's place in that row. */
export function outboxEvents(dataType: "json" | "jsonb" = "json"): string {
  return `ROWS FROM (json_to_recordset(events) AS (
    type text, "couponId" text, "claimId" text, actor text, "occurredAt" bigint, data ${dataType}
  )) WITH ORDINALITY`;
}
