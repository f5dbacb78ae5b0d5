import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const proseOf = (page: string): string => readFileSync(page, "utf8").replace(/```.*?```/gs, "");

/** A page's relative links and images, each with the path that it leads to. */
export function linksOf(page: string): { path: string; anchor?: string }[] {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(
    ([, target, anchor]) => ({ path: target ? join(dirname(page), target) : page, anchor }),
  );
}

/** The anchors that GitHub gives a page's headings. */
export function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
