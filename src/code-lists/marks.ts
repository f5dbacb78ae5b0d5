// Other systems' ways to say that a code is no longer good. Importing such a row would revive it.
import { nameKey } from "./cells.ts";
import { cellsAt } from "./columns.ts";
import type { Layout } from "./layout.ts";
import { FOREIGN_FLAG, GOOD, isFlag, NO, SPENT, YES } from "./words.ts";

/** Whether this column's cell marks its row as used, expired, inactive or unpublished. */
type Marker = (cell: string, cells: string[]) => boolean;

const pattern = (source: string): RegExp => new RegExp(source.replace(/\s/g, ""));

// These are matched against the `nameKey` of a column's name. That has no accents, and from a file
// that is not in UTF-8 it has no accented letters either.
const OF_A_CODE = "^(code|coupon|voucher|discount)?(is)?";
const STATUS_COLUMN = /status|^(statut|estado|stato|e?tat)$/;
const GOOD_COLUMN = pattern(`${OF_A_CODE}(active|enabled|published|valid|available|redeemable
  |(un|not)(used|redeemed|claimed)|aktiv|gu?ltig|actif|activo|attivo|actief|ativo)$`);
const LEFT_COLUMN =
  /^(uses|redemptions)?(left|remaining)(uses|redemptions)?$|^(current|remaining)?balance$/;
const COUNT_COLUMN = pattern(`^(times(used|redeemed)|usage(count|counter)?$|usecount
  |(total|numberof)?(uses|redemptions?)(count)?$|(used|redeemed)(count|quantity))`);
const SPENT_COLUMN = pattern(`(?<!un|not)(used|redeemed|claimed)|^redemptiondate$|^dateofredemption$
  |${OF_A_CODE}(expired|inactive|disabled|deactivated|unpublished|revoked|void|cancell?ed|blocked
    |consumed|spent|deleted|archived)
  |^(eingelo?st|verwendet|benutzt|utilise?e?(le)?$|usado|utilizado|canjeado|usato|gebruikt)`);
const LIMIT_COLUMN = /^((usage|redemption)limit(percode)?|max(uses|redemptions))$/;
const EXPIRY_COLUMN = pattern(`expir(y|es|ation)|^(ends?(date|at|time)?|todate
  |valid(until|till|to|through|thru)|gu?ltigbis|ablaufdatum)$`);

/** For each column, its test. The code column marks nothing. */
export function markersOf(layout: Layout, now: number): Marker[] {
  return layout.columns.map((_, place): Marker => {
    if (place === layout.column) return () => false;
    const isMarked = markerByName(layout, place, now) ?? markerByValues(layout, place);
    return (cell, cells) => SPENT.test(cell) || isMarked(cell, cells);
  });
}

const isNotGood = (cell: string): boolean => cell !== "" && !GOOD.test(cell);

function markerByName({ columns, preview }: Layout, place: number, now: number): Marker | null {
  const names = columns.map(nameKey);
  const name = names[place] as string;
  const limitAt = names.findIndex((it) => LIMIT_COLUMN.test(it));
  const counts = cellsAt(preview, place).map((cell) => USES_OF_LIMIT.test(cell));
  if (/^us(age|es|ed)/.test(name) && counts.includes(true)) return hasReachedLimit;
  if (STATUS_COLUMN.test(name)) return isNotGood;
  if (GOOD_COLUMN.test(name)) return (cell) => !YES.test(cell) && !GOOD.test(cell);
  if (LEFT_COLUMN.test(name)) return (cell) => cell.includes("0") && !/[1-9]/.test(cell);
  if (COUNT_COLUMN.test(name) && limitAt >= 0) {
    // A blank limit is no limit.
    return (cell, cells) => !NO.test(cell) && !(Number(cell) < Number(cells[limitAt] || Infinity));
  }
  if (COUNT_COLUMN.test(name) || SPENT_COLUMN.test(name)) {
    return (cell) => !NO.test(cell) && isNotGood(cell);
  }
  return EXPIRY_COLUMN.test(name) ? (cell) => lastMoment(cell) < now : null;
}

/** As in "1 / 5". */
const USES_OF_LIMIT = /^(\d+) ?\/ ?(\d+|∞)$/;

function hasReachedLimit(cell: string): boolean {
  const [, uses, limit] = USES_OF_LIMIT.exec(cell) ?? [];
  return uses ? Number(uses) >= Number(limit) : !NO.test(cell);
}

function markerByValues({ header, preview }: Layout, place: number): Marker {
  const values = [...new Set(cellsAt(preview, place).filter(Boolean))];
  if (values.some((cell) => /^(unused|unredeemed|active|available)$/i.test(cell))) {
    return isNotGood;
  }
  // Under no name, or one in another language, nothing says whether "yes" means used or usable.
  const hasAsciiName = /^[ -~]+$/.test(header?.cells[place] ?? "");
  if (!hasAsciiName) return values.sort().join() === "0,1" ? () => true : isFlag;
  return values.every((cell) => FOREIGN_FLAG.test(cell))
    ? (cell) => FOREIGN_FLAG.test(cell)
    : () => false;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** When the date's day is over, by the later reading if there are two. NaN if it is no date. */
function lastMoment(date: string): number {
  if (/^\d{10}$/.test(date)) return Number(date) * 1000;
  if (/^\d{13}$/.test(date)) return Number(date);
  // A spreadsheet's count of days, from a cell that has lost its date format.
  if (/^[4-9]\d{4}$/.test(date)) return Date.UTC(1899, 11, 31 + Number(date));
  const [, a, b, digits] = /^(\d\d?)[./-](\d\d?)[./-](\d{4}|\d\d)\b/.exec(date) ?? [];
  if (digits) {
    const [year, x, y] = [Number(digits.padStart(4, "20")), Number(a), Number(b)];
    const readings = [x <= 12 && Date.UTC(year, x - 1, y), y <= 12 && Date.UTC(year, y - 1, x)];
    return Math.max(...readings.map(Number)) + DAY_MS;
  }
  const text = date.replace(/^(20\d\d)(\d\d)(\d\d)$/, "$1-$2-$3");
  // Date.parse finds a date in almost anything, such as "30 days".
  return /\b(19|20)\d\d\b|^\d\d?-[a-z]{3}-\d\d$/i.test(text) ? Date.parse(text) + DAY_MS : NaN;
}
