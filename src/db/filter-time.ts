import { Prisma } from "./generated/client.ts";

/**
 * The instant that a status filter's `now()` stands for. A list is read as of this, not of the
 * statement's end, or a row could pass a filter and then show another status.
 */
export const FILTER_TIME = Prisma.sql`floor(extract(epoch FROM now()) * 1000)`;
