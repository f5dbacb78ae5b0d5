import { collectionsPlugin, createLocalStorageAdapter } from "@graphiql/plugin-collections";
import { HISTORY_PLUGIN } from "@graphiql/plugin-history";
import { QUERY_BUILDER_PLUGIN } from "@graphiql/plugin-query-builder";

const stored = createLocalStorageAdapter();

type Collections = Parameters<typeof stored.save>[0];

const withoutHeaders = (collections: Collections): Collections =>
  collections.map((collection) => ({
    ...collection,
    items: collection.items.map(({ headers, ...operation }) => operation),
  }));

/** Saved operations outlive the tab, so their headers, which may hold a key, are left out. */
const storage: typeof stored = {
  save: (collections) => stored.save(withoutHeaders(collections)),
  async load() {
    // Saving again clears the headers that an earlier release kept.
    const collections = withoutHeaders(await stored.load());
    await stored.save(collections);
    return collections;
  },
};

export const plugins = [HISTORY_PLUGIN, QUERY_BUILDER_PLUGIN, collectionsPlugin({ storage })];
