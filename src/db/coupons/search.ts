// PostgreSQL knows the case of a letter beyond ASCII only through the server's locale. So a search
// spells out every case of each of its letters, and gets the same answer from every server.
import { Prisma } from "../generated/client.ts";

const { sql, join } = Prisma;

/** Each one costs a look-up in the index, and the last few rule out little. */
const MOST_TRIGRAMS = 8;

/** A condition on `coupons`: the name or the promo code holds the text, whatever its case. */
export function matchesSearch(typed: string): Prisma.Sql {
  const letters = [...searchText(typed)].map(casesOf);
  const pattern = letters.map((cases) => `[${cases.map(escape).join("")}]`).join("");
  const indexed = trigramsOf(letters).map(
    (spellings) => sql`search_trigrams(name, code) COLLATE "C" && ${arrayOf(spellings)}::text[]`,
  );
  const exact = sql`(search_text(name) COLLATE "C" ~ ${pattern}
    OR search_text(code) COLLATE "C" ~ ${pattern})`;
  return join([exact, ...indexed], " AND ");
}

/** As the SQL function `search_text`, but for the case of ASCII. */
function searchText(typed: string): string {
  return typed.normalize("NFKC").replace(/[İı]/g, "i").replace(/[ßẞ]/g, "ss");
}

function casesOf(letter: string): string[] {
  if (letter < "\x80") return [letter.toLowerCase()];
  const upper = letter.toUpperCase();
  const cases = [letter, letter.toLowerCase(), upper, upper.toLowerCase()];
  // Sigma has a second lower case, for the end of a word.
  if (upper === "Σ") cases.push("ς");
  return [...new Set(cases)].filter((it) => [...it].length === 1);
}

function escape(letter: string): string {
  return `\\U${(letter.codePointAt(0) as number).toString(16).padStart(8, "0")}`;
}

/** Every spelling of each of some trigrams, which cover the text from its end. */
function trigramsOf(letters: string[][]): string[][] {
  const trigrams: string[][] = [];
  for (let end = letters.length; letters.length >= 3 && end > 0; end -= 3) {
    const start = Math.max(end - 3, 0);
    trigrams.push(
      letters
        .slice(start, start + 3)
        .reduce((heads, cases) => heads.flatMap((head) => cases.map((it) => head + it))),
    );
  }
  return trigrams.slice(0, MOST_TRIGRAMS);
}

function arrayOf(texts: string[]): Prisma.Sql {
  return sql`ARRAY[${join(texts)}]`;
}
