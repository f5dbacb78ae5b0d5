import { hashKey } from "@tanstack/react-query";
import { SETTINGS, type Setting, type Settings } from "../words/settings.ts";
import { readValues } from "./read-values.ts";
import { valuesOf, type Values } from "./values.ts";

export type Patch = Partial<Settings>;

/** Blind to the order of keys. */
const isSame = (one: unknown, other: unknown): boolean => hashKey([one]) === hashKey([other]);

export function fieldsOf(patch: Patch): Setting[] {
  return SETTINGS.filter((name) => name in patch);
}

export function only(settings: Patch, isWanted: (name: Setting) => boolean): Patch {
  return Object.fromEntries(
    fieldsOf(settings)
      .filter(isWanted)
      .map((name) => [name, settings[name]]),
  );
}

/**
 * The settings that the operator changed. The original goes through the form too, so that what the
 * form cannot show, such as a time's seconds, is not taken for a change. `unconfirmed` settings may
 * no longer be as in the original, so they count as changed even if they have been put back.
 */
export function changesTo(original: Settings, values: Values, unconfirmed: Setting[] = []): Patch {
  const before = readValues(valuesOf(original)).settings;
  const after = readValues(values).settings;
  return only(after, (name) => unconfirmed.includes(name) || !isSame(before[name], after[name]));
}

/**
 * A three-way merge. `rest` is what still has to be saved: not what is there already, as after an
 * answer that was lost. `clashes` are those of its fields that someone else has changed too.
 */
export function merge(
  original: Settings,
  theirs: Settings,
  mine: Patch,
): { rest: Patch; clashes: Setting[] } {
  const rest = only(mine, (name) => !isSame(mine[name], theirs[name]));
  return { rest, clashes: fieldsOf(rest).filter((name) => !isSame(original[name], theirs[name])) };
}
