const TESTS = {
  "at least": (value, bound) => value >= bound,
  "at most": (value, bound) => value <= bound,
  over: (value, bound) => value > bound,
  under: (value, bound) => value < bound,
};

/** A goal for a value that `read` works out from the median figures, given by label. */
export const target = (what, read, relation, bound, unit = "x") => ({
  what,
  read,
  unit,
  goal: `${relation} ${bound}${unit}`,
  isMet: (value) => TESTS[relation](value, bound),
});

export const ratio = (field, label, otherLabel) => (figures) =>
  figures.get(label)?.[field] / figures.get(otherLabel)?.[field];

/** Figures marked `bounded` are those of a coupond server on PostgreSQL. */
export const MEMORY_TARGET = target(
  "Peak memory of any server on PostgreSQL",
  (figures) => Math.max(...[...figures.values()].filter((f) => f.bounded).map(({ rss }) => rss)),
  "under",
  400,
  " MB",
);
