// Other systems' ways to say that a code is no longer good. Importing such a row would revive it.
import { nameKey } from "./cells.ts";
import type { Layout } from "./layout.ts";

/** Whether this column's cell marks its row as used, expired, inactive or unpublished. */
type Marker = (cell: string, cells: string[]) => boolean;

const oneOf = (words: string): RegExp =>
  new RegExp(`^(${words.trim().split(/\s+/).join("|")})$`, "i");

const YES = oneOf("yes y true t 1 1.0 x on ja wahr oui vrai si sí");
const NO = oneOf(
  "no n false f 0([.,]0+)?(e.0+)? off nein falsch non faux - n/a na null none never ()",
);
const GOOD =
  oneOf(`unused unredeemed unclaimed unassigned not.?(used|redeemed) active available valid
  new enabled publish(ed)? open ready live scheduled aktiv ()`);
const SPENT =
  oneOf(`used redeemed claimed consumed spent expired inactive deactivated disabled blocked
  unpublished draft revoked void(ed)? cancell?ed deleted archived eingelöst abgelaufen`);

// These are matched against the `nameKey` of a column's name.
const STATUS_COLUMN = /status$/;
const GOOD_COLUMN = /^(is)?(active|enabled|published|valid|available|unused|aktiv)$/;
const COUNT_COLUMN =
  /^(times(used|redeemed)|usage(count|counter)?$|uses$|usecount|redemptions?(count)?$|(used|redeemed)(count|quantity))/;
const SPENT_COLUMN =
  /(?<!un|not)(used|redeemed|claimed)|^(is)?(expired|inactive|disabled|unpublished|revoked|voided|deleted|archived|eingelost)|^redemptiondate$/;
const LIMIT_COLUMN = /^((usage|redemption)limit(percode)?|max(uses|redemptions))$/;
const EXPIRY_COLUMN =
  /^(expir(y|es|ation)(date|at|on)?|dateexpires|ends?(date|at)?|valid(until|to))$/;

/** For each column, its test. The code column marks nothing. */
export function markersOf({ columns, header, column }: Layout, now: number): Marker[] {
  const names = columns.map(nameKey);
  const limitAt = names.findIndex((name) => LIMIT_COLUMN.test(name));
  return names.map((name, place): Marker => {
    if (place === column) return () => false;
    // Without a name, nothing says whether "yes" means used or usable.
    if (!header) return (cell) => SPENT.test(cell) || /^(y|n|yes|no|true|false)$/i.test(cell);
    if (STATUS_COLUMN.test(name)) return (cell) => !GOOD.test(cell);
    if (GOOD_COLUMN.test(name)) return (cell) => !YES.test(cell) && !(cell && GOOD.test(cell));
    if (COUNT_COLUMN.test(name) && limitAt >= 0) {
      // A blank limit is no limit.
      return (cell, cells) =>
        !NO.test(cell) && !(Number(cell) < Number(cells[limitAt] || Infinity));
    }
    if (COUNT_COLUMN.test(name) || SPENT_COLUMN.test(name)) {
      return (cell) => !NO.test(cell) && !GOOD.test(cell);
    }
    if (EXPIRY_COLUMN.test(name)) return (cell) => dayEnd(cell) < now;
    return (cell) => SPENT.test(cell);
  });
}

/** When the date's day is over, by the later reading if there are two. NaN if it is no date. */
function dayEnd(date: string): number {
  const [, a, b, year] = (/^(\d\d?)[./-](\d\d?)[./-](\d{4})/.exec(date) ?? []).map(Number);
  const days =
    a && b && year
      ? [a <= 12 && Date.UTC(year, a - 1, b), b <= 12 && Date.UTC(year, b - 1, a)].map(Number)
      : [/\b(19|20)\d\d\b/.test(date) ? Date.parse(date) : NaN];
  return Math.max(...days) + 24 * 60 * 60 * 1000;
}
