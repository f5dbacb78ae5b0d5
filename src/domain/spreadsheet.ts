// A spreadsheet guesses each cell's type, quoted or not. CSV has no way to say "this is text" short
// of a formula, so text that would be misread gets a leading apostrophe.

const FORMULA_START = String.raw`[\s"]*[-+=@'－＋＝＠]`;
const MONTH = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?
  |sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`.replace(/\s/g, "");

const MISREAD = new RegExp(
  [
    `^${FORMULA_START}`,
    // Numbers, money, dates and times: 0012, 1.50, $5, 3-4, 12:30 PM, 2027-03-14T09:00:00Z.
    String.raw`^(?=.*\p{Nd})[\p{Nd}\p{Sc}\s.,:/%()+-]+(t[\d:.+-]+z?|[ap]m?)?$`,
    String.raw`^[\d.,]+e[+-]?\d+$`,
    String.raw`^(?=.*\d)[\d\s.,/-]*${MONTH}[\d\s.,/-]*$`,
    String.raw`^(true|false|#.*[!?]|#n/a)$`,
  ].join("|"),
  "iu",
);

/** Shown and saved as it stands. One digit more is shown as 1.23457E+11. */
const SHORT_INTEGER = /^(0|[1-9]\d{0,10})$/;

/** Where the list separator is a semicolon, what follows one starts a cell of its own. */
const FORMULA_AFTER_SEMICOLON = new RegExp(`;(?=${FORMULA_START})`, "gu");

export function inertText(text: string): string {
  const inert = text.replace(FORMULA_AFTER_SEMICOLON, ";'");
  return MISREAD.test(text) && !SHORT_INTEGER.test(text) ? `'${inert}` : inert;
}

/** A spreadsheet keeps 15 digits, and would turn the 16th into a zero. */
export function exactNumber(n: number | bigint): string {
  return n < 1e15 ? String(n) : `'${n}`;
}
