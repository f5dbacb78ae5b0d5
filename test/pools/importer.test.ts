import { describe, expect, test } from "@jest/globals";
import { build } from "esbuild";
import { checkList, readCodes } from "../../src/code-lists/code-list.ts";
import { readLayout } from "../../src/code-lists/layout.ts";
import { numbered } from "./pool.ts";

const check = (text, choices?) => checkList(new Blob([text]), choices);

/** The codes that would be imported, or else the obstacle. */
async function read(text, choices?) {
  const report = await check(text, choices);
  if (report.obstacle) return report.obstacle;
  const codes = [];
  for await (const chunk of readCodes(new Blob([text]), report, 1000)) codes.push(...chunk);
  return codes;
}

const CODES = ["TEA-7KQ2", "TEA-M4XD", "TEA-09PW"];
const bare = CODES.join("\n");
const rows = (line) => CODES.map(line).join("\n");
const where = (...filters) => ({
  where: filters.map(([column, value, not]) => ({ column, value, not })),
});

test.each([
  ["a bare list", bare],
  ["a header that is itself a legal code", `code\n${bare}\n`],
  ["a byte order mark and CRLF", `\ufeffVoucher Code\r\n${CODES.join("\r\n")}\r\n`],
  ["CR alone, mixed with LF", `coupon_code\r${CODES[0]}\r${CODES[1]}\n${CODES[2]}`],
  ["padding and empty rows", `\n\n code ,\n,\n${rows((code) => `\u00a0${code}\t ,\n`)}`],
  ["a title above a bare list", `Spring mailing, 2027\n\n${bare}`],
  ["more notes than codes", `${"# Exported: 2027-01-04\n".repeat(8)}${bare}`],
  ["titles above the header", `Vouchers\nExported 4 January\nReport\nCode\n${bare}`],
  ["a title of two cells", `Vouchers,2027\nId,Code,Note\n${rows((code, n) => `${n},${code},hi`)}`],
  ["a lone header of an unknown name", `Numéro de série\n${bare}`],
  ["semicolons, with commas in cells", `Made;Code\n${rows((code) => `May 3, 2027, 9:15;${code}`)}`],
  ["Excel's separator line", `sep=;\nCode;Value\n${rows((code) => `${code};5,50`)}`],
  ["tabs", `Promo code\tValue\n${rows((code) => `${code}\t500`)}`],
  ["pipes and no header", rows((code) => `https://tea.example/?c=${code}|${code}|2027-01-04`)],
  ["padded quotes", `Note, Code\n${rows((code) => ` "a, b", "${code}" `)}`],
  ["a cell that names a code column", rows((code, n) => `${code},${n === 1 ? "voucher" : "a b"}`)],
  ["a header again where files were joined", `code\n${CODES[0]}\ncode\n${CODES[1]}\n${CODES[2]}`],
  ["cells kept as text", `code\n'${CODES[0]}\n="${CODES[1]}"\n${CODES[2]}`],
  ["a code column beside a coupon column", `Coupon,Code\n${rows((code) => `Spring,${code}`)}`],
  ["the code under Name", `Name,Value,Discount Class\n${rows((code) => `${code},-5.0,order`)}`],
  ["a status that marks no row", `code,status,used\n${rows((code) => `${code},UNUSED,0`)}`],
])("reads %s", async (_, text) => {
  expect(await read(text)).toEqual(CODES);
});

test.each([
  [["00417", "tea2027", "Tea_9QXB"]],
  [["KWXPRTQM", "PQRSTVWX", "K7X2PQ9D"]],
  [["WXPR-TQMK", "K7X2-PQ9D", "9DK7-X2PQ"]],
  [["PROMO-9", "PROMO-10", "PROMO-11", "PROMO-12"]],
  [["ONLY1"]],
])("keeps the first line of %j", async (codes) => {
  expect(await read(codes.join("\n"))).toEqual(codes);
});

describe("where it cannot tell, it asks", () => {
  test.each([
    ["a word", `Kennung\n${bare}`, 1],
    ["a title that is a legal code", `Spring2027\n${bare}`, 1],
    ["a numbered heading", "Column1\ntea2027\n00417", 1],
    ["a numbered title", "Batch1\nSUMMER10\nWELCOME5X\nVIP20", 1],
    ["a date", "2027-01-04\nSUMMER10\nWELCOME5X\nVIP20", 1],
    ["a column's name below a code", `SUMMER\nVOUCHER\n${bare}`, 2],
    ["a word below a column's name", `Vouchers\nKennung\n${bare}`, 2],
  ])("whether %s is a header", async (_, text, line) => {
    const message = expect.stringContaining(`Line ${line}`);
    expect(await read(text)).toEqual({ choose: "headerLine", message });
    const lines = text.split("\n");
    expect(await read(text, { headerLine: line })).toEqual(lines.slice(line));
    expect(await read(text, { headerLine: 0 })).toEqual(lines);
  });

  test.each([
    ["unknown names", `Ref,Amount\n${rows((code) => `${code},5`)}`, ["Ref", "1"]],
    ["two usual names", `Code,Gift code\n${rows((code) => `${code},X${code}`)}`, ["code", "1"]],
    ["one code for all rows", `Promo code,Ref\n${rows((code) => `SPRING,${code}`)}`, ["Ref"]],
    ["capitals over Y and N", `REFERENZ,SENT\n${rows((code) => `${code},N`)}`, ["1"]],
    ["two columns of codes", rows((code, n) => `100${n},${code}`), ["2"]],
  ])("which column has the codes, given %s", async (_, text, columns) => {
    expect(await read(text)).toMatchObject({ choose: "column" });
    for (const column of columns) expect(await read(text, { column })).toEqual(CODES);
    expect((await read(text, { column: "9" })).message).toContain('no column "9"');
  });

  test("and shows the columns and first rows to choose from", async () => {
    expect(
      await readLayout(new Blob([`Our list\nRef;Amount\n${rows((it) => `${it};5`)}`])),
    ).toMatchObject({
      columns: ["Ref", "Amount"],
      titles: [{ line: 1 }],
      preview: CODES.map((code, n) => ({ line: n + 3, cells: [code, "5"] })),
      column: null,
    });
  });
});

describe("rows that are marked as spent", () => {
  test.each([
    ["Used", "No", "Yes"],
    ["Times Used", "0", "2"],
    ["redeemed_at", "", "2026-12-24"],
    ["Active", "TRUE", "FALSE"],
    ["is_published", "1", ""],
    ["Status", "Active", "Verwendet"],
    ["Expiry date", "2099-01-31", "31/01/2020"],
    ["Remark", "can be used once", "Already used"],
    ["Remark", "Used books", "Redeemed on 2026-12-01"],
    ["State", "available", "assigned"],
    ["Status (4 January)", "Active", "Done"],
    ["Estado", "Activo", "Canjeado"],
    ["Verwendet", "Nein", "Ja"],
    ["Utilisé le", "", "24/12/2026"],
    ["Usado", "FALSO", "VERDADERO"],
    ["Actif", "Oui", "Non"],
    ["Cancelled", "0", "1"],
    ["Deactivated at", "0000-00-00 00:00:00", "2026-12-24 09:00:00"],
    ["Date of redemption", "\\N", "2026-12-24"],
    ["Number of uses", "0", "1"],
    ["Usage / Limit", "0 / 1", "1 / 1"],
    ["Uses left", "1", "0"],
    ["Balance", "$25.00", "$0.00"],
    ["Coupon enabled", "1", "0"],
    ["Not used", "yes", "no"],
    ["Expiry", "never", "expired"],
    ["Expiry", "1/31/68", "1/31/20"],
    ["Gültig bis", "31.12.2099", "31.01.20"],
    ["Valid through", "31-Dec-49", "31-Jan-20"],
    ["Coupon expiry date", "20991231", "20200131"],
    ["Expires at (UTC)", "4070908800", "1577836800"],
    ["to_date", "73000", "44000"],
  ])("by %s stop the import until rows are chosen", async (column, good, spent) => {
    const text = `Code,${column}\n${rows((code, n) => `${code},${n === 1 ? spent : good}`)}`;
    expect(await check(text)).toMatchObject({
      obstacle: { choose: "rows" },
      marks: [{ column, count: 1, line: 3, value: spent, goodValue: good }],
    });
    expect(await read(text, where([column, good.toLowerCase()]))).toEqual([CODES[0], CODES[2]]);
    expect(await read(text, where([column, spent, true]))).toEqual([CODES[0], CODES[2]]);
    expect(await read(text, where([column, spent]))).toEqual([CODES[1]]);
    expect(await read(text, { allRows: true })).toEqual(CODES);
  });

  test("stop it without a header too", async () => {
    const text = rows((code, n) => `${code},${n === 1 ? "Y" : "N"}`);
    expect(await read(text)).toMatchObject({ choose: "rows" });
    expect(await read(text, where(["2", "N"]))).toEqual([CODES[0], CODES[2]]);
  });

  test.each([
    ["no header, and 0 or 1", "", "0", "1"],
    ["no header, in German", "", "FALSCH", "WAHR"],
    ["a blank name", "Code,,Value\n", "FALSE", "TRUE"],
    ["an unknown name in another script", "Code,使用済み\n", "FALSE", "TRUE"],
    ["an unknown name in another language", "Code,Verbraucht\n", "Nein", "Ja"],
  ])("may be what a yes or a no means, given %s", async (_, header, no, yes) => {
    const text = header + rows((code, n) => `${code},${n === 1 ? yes : no}`);
    // It cannot know which of the two to offer.
    expect((await check(text, { column: "1" })).marks).toMatchObject([{ goodValue: null }]);
    expect(await read(text, { column: "1", ...where(["2", no]) })).toEqual([CODES[0], CODES[2]]);
  });

  test("stop it when Excel has saved the accents in a Windows code page", async () => {
    const text = Buffer.from("Code;Eingelöst\nAA1;\nBB2;x", "latin1");
    expect((await check(text)).marks).toMatchObject([{ count: 1, line: 3 }]);
  });

  test("are not found in columns about something else", async () => {
    const header =
      "Code,State,Free shipping,Total spent,Uses per customer,Valid from,Stück,Country";
    const text = `${header}\n${rows((code, n) => `${code},NY,${n ? "yes" : "no"},80,1,2020-01-01,1,${n ? "DE" : "SI"}`)}`;
    expect(await read(text)).toEqual(CODES);
  });

  test("are not let in by a filter on another column", async () => {
    const text = "Code,Shop,Used\nAA1,north,no\nBB2,north,yes\nCC3,south,no\nDD4,east,no";
    expect(await read(text, where(["Shop", "north"]))).toMatchObject({ choose: "rows" });
    const filters = where(["Shop", "north"], ["Shop", "south"], ["Used", "no"]);
    expect(await read(text, filters)).toEqual(["AA1", "CC3"]);
    expect((await read(text, where(["Shop", "west"]))).message).toBe("No row passes the filter.");
  });

  test("do not include those with uses left", async () => {
    const text = "Code,Times Used,Usage Limit\nAA1,3,\nBB2,3,5\nCC3,5,5";
    expect((await check(text)).marks).toMatchObject([{ count: 1, line: 4 }]);
  });
});

test("names each bad row by its line, counting the lines inside quotes", async () => {
  const text = `Code,Note\nAA1,"two\nlines"\n4.00112E+11\n\nno good\n,stray\nBB2,a,b\nTotal,5`;
  expect((await check(text)).problems).toEqual(
    [
      [4, "a spreadsheet has rounded"],
      [6, '"no good" must be'],
      [7, "has no code"],
      [8, "has 3 cells where 2 are expected"],
      [9, "a total"],
    ].map(([line, message]) => ({ line, message: expect.stringContaining(message) })),
  );
});

test("does not take the ids beside rounded codes for the codes", async () => {
  expect(await read(rows((_, n) => `100${n},4.0011${n}E+11`))).toMatchObject({ choose: "column" });
});

test.each(["Used", "NULL", "Total", "01-Dec"])(
  "takes %s among the codes only if it is kept as text",
  async (cell) => {
    expect((await check(`Code\n${bare}\n${cell}`, { headerLine: 1 })).problems).toEqual([
      { line: 5, message: expect.stringContaining("apostrophe") },
    ]);
    expect(await read(`Code\n${bare}\n'${cell}`)).toEqual([...CODES, cell]);
  },
);

test("refuses long numbers that a spreadsheet has cut to 15 digits", async () => {
  const cards = (last) => numbered("60064912345678", 6).map((start) => start + last);
  expect((await read(cards("0000").join("\n"))).message).toContain("15 digits");
  expect(await read(cards("0417").join("\n"))).toEqual(cards("0417"));
});

test("tells apart columns whose names have no letters", async () => {
  expect(await read("Code,★,#\nAA1,a,b\nBB2,b,a", where(["#", "a"]))).toEqual(["BB2"]);
});

test.each(["4.00112E+11", "TEA -7KQ9", "Tea-7kq9!", "Café-2027"])(
  "reports a damaged first line, %s, and does not pass over it",
  async (first) => {
    expect((await check(`${first}\n${bare}`)).problems).toMatchObject([{ line: 1 }]);
  },
);

test.each([
  ["a workbook", "PK\x03\x04\x14\0", "Save it as CSV"],
  ["UTF-16", Buffer.from(`\ufeff${bare}`, "utf16le"), "Save it as CSV, in UTF-8"],
  ["JSON", JSON.stringify(CODES), "Save it as CSV"],
  ["an empty file", "", "no codes"],
  ["a header alone", "code\n", "no codes"],
  ["codes below many notes", `${"# A note\n".repeat(25)}${bare}`, "first 20 rows"],
  ["codes on one line", CODES.join(), "Each row must have one code"],
  [
    "a title whose quote swallows codes",
    `"Big" spring sale\nAA1\n"BB2"\nCC3`,
    "Line 1 has a quote",
  ],
])("refuses %s, and names the cause", async (_, text, message) => {
  expect((await read(text)).message).toContain(message);
});

describe("a file of many slices", () => {
  const codes = numbered("LONG-", 60_000);
  const text = `Code,Note\r\n${codes.map((code) => `${code},"é,\r\n"\r\n`).join("")}`;

  test("keeps every code, and counts its lines", async () => {
    expect((await read(text)).join()).toBe(codes.join());
    expect((await check(`${text}?`)).problems).toMatchObject([{ line: 120_002 }]);
  });

  test("is not read into memory for the sake of an unclosed quote", async () => {
    const report = await check(`code\nAA1\n"BB2\n${"filler-123\n".repeat(200_000)}CC3"\nDD4`);
    expect(report).toMatchObject({
      codes: 1,
      problems: [{ line: 3, message: expect.stringContaining("quote") }],
    });
  });
});

test("bundles for a browser", async () => {
  const entryPoints = ["src/code-lists/code-list.ts"];
  const { errors } = await build({ entryPoints, bundle: true, platform: "browser", write: false });
  expect(errors).toEqual([]);
});
