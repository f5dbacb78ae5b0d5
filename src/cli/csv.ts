// CSV as the commands write it: RFC 4180, with CRLF after every row.
import Papa from "papaparse";

export function csvLines(rows: (string | number)[][]): string {
  return rows.length === 0 ? "" : `${Papa.unparse(rows)}\r\n`;
}

/** Without the byte order mark, Excel reads UTF-8 in the system's own code page. */
export function csvHeaderWithBom(names: string[]): string {
  return Papa.BYTE_ORDER_MARK + csvLines([names]);
}
