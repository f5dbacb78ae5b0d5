export default {
  schema: "schema.graphql",
  documents: "console/**/*.graphql",
  generates: {
    "console/api/operations.generated.ts": {
      plugins: ["typescript", "typescript-operations", "typed-document-node"],
      config: {
        // Text, so that the page needs no GraphQL parser or printer.
        documentMode: "string",
        onlyOperationTypes: true,
        useTypeImports: true,
        enumsAsTypes: true,
        disableDescriptions: true,
        skipTypename: true,
        avoidOptionals: { field: true },
        strictScalars: true,
        scalars: { DateTime: "string", MinorUnits: "number", JSON: "unknown" },
      },
    },
  },
};
