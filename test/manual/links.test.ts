import { expect, test } from "@jest/globals";
import { existsSync, readdirSync } from "node:fs";
import { anchorsOf, linksOf } from "./markdown.ts";

const pages = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test.each(["README.md", "CHANGELOG.md", ...pages])("%s has no dead link or anchor", (page) => {
  const dead = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor)),
  );
  expect(dead).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const linked = linksOf("README.md").map(({ path }) => path);
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});
