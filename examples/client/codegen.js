import { createRequire } from "node:module";

export default {
  schema: createRequire(import.meta.url).resolve("coupond/schema.graphql"),
  documents: "examples/client/src/operations.graphql",
  generates: {
    "examples/client/src/operations.generated.ts": {
      plugins: ["typescript", "typescript-operations", "typed-document-node"],
      config: {
        onlyOperationTypes: true,
        useTypeImports: true,
        enumsAsTypes: true,
        disableDescriptions: true,
        // Apollo Client asks for it everywhere but the root, and a result is told apart by it.
        nonOptionalTypename: true,
        skipTypeNameForRoot: true,
        avoidOptionals: { field: true },
        strictScalars: true,
        scalars: { DateTime: "string", MinorUnits: "number", JSON: "unknown" },
      },
    },
  },
};
