// The words that other systems and spreadsheets put in a cell to give a code's status.

const anyOf = (words: string): string => `(${words.trim().split(/\s+/).join("|")})`;
const oneOf = (words: string): RegExp => new RegExp(`^${anyOf(words)}$`, "i");

const FOREIGN_YES = "ja wahr oui vrai s[iíì] verdadero vero sim verdadeiro waar tak prawda";
const FOREIGN_NO = "nein falsch non faux falso não nee onwaar nie fałsz nej";

export const YES = oneOf(`yes y true t 1 1.0 x on ✓ ${FOREIGN_YES}`);

/** Also an empty cell, and the ways in which databases write one. */
export const NO = oneOf(String.raw`no n false f 0([.,]0+)?(e.0+)? off ${FOREIGN_NO}
  () - n/a na null none never \\N 0000-00-00.*`);

export const FOREIGN_FLAG = oneOf(`${FOREIGN_YES} ${FOREIGN_NO}`);

export function isFlag(cell: string): boolean {
  return /^(y|n|yes|no|true|false)$/i.test(cell) || FOREIGN_FLAG.test(cell);
}

export const GOOD =
  oneOf(`unused unredeemed unclaimed unassigned not.?(used|redeemed) active available valid
  new enabled publish(ed)? open ready live scheduled aktiv actif activo attivo actief ativo`);

// A dot stands for an accented letter, which a file that is not in UTF-8 has lost.
const SPENT_WORD =
  anyOf(`used redeemed claimed consumed spent expired inactive deactivated disabled blocked
  unpublished draft revoked void(ed)? cancell?ed deleted archived eingel.st abgelaufen verwendet
  utilis.e? expir. usado canjeado caducado usato scaduto gebruikt verlopen`);

/** "Expired", "Already used" or "Redeemed on 3 May", but not "Used books". */
export const SPENT = new RegExp(
  String.raw`^(already )?${SPENT_WORD}($|[.!:,]| [\d(-]| (on|at|by) )`,
  "i",
);
