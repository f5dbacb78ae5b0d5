import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import ts from "typescript-eslint";

/** From the top down. A layer may import only from those after it. */
const LAYERS = [
  { files: ["src/main.ts", "src/cli/**"], path: "main\\.ts|cli/" },
  { files: ["src/app.ts"], path: "app\\.ts" },
  { files: ["src/config.ts"], path: "config\\.ts", allowTypeImports: true },
  { files: ["src/http/**"], path: "http/" },
  { files: ["src/auth/**"], path: "auth/" },
  { files: ["src/graphql/**"], path: "graphql/" },
  { files: ["src/webhooks/**"], path: "webhooks/" },
  { files: ["src/services/**"], path: "services/" },
  { files: ["src/redis/**"], path: "redis/" },
  { files: ["src/embedded/**"], path: "embedded/", knowsSql: true },
  { files: ["src/db/**"], path: "db/", knowsSql: true },
  { files: ["src/telemetry/**"], path: "telemetry/" },
  { files: ["src/code-lists/**"], path: "code-lists/" },
  { files: ["src/domain/**"], path: "domain/" },
];

const upwards = ({ path, allowTypeImports = false }) => ({
  regex: `^(\\.\\.?/)+(${path})`,
  allowTypeImports,
  message: "Imports run downwards only: see LAYERS in eslint.config.js.",
});

const drivers = {
  regex: "^(pg$|pg/|@prisma/|@electric-sql/)|/db/generated/",
  message: "Only src/db and src/embedded know Prisma or SQL.",
};

const sharedWithApollo = {
  regex: "^lru-cache$",
  message: "Import lru-cache/raw: Node 20.19 cannot both import and require one ES module.",
};

const serverOnly = {
  regex: "/src/(?!domain/|code-lists/)",
  message: "The console uses the public API, and shares only the server's pure rules.",
};

const layerRules = LAYERS.map(({ files, knowsSql }, depth) => ({
  files,
  rules: {
    "@typescript-eslint/no-restricted-imports": [
      "error",
      {
        patterns: [
          ...LAYERS.slice(0, depth).map(upwards),
          sharedWithApollo,
          ...(knowsSql ? [] : [drivers]),
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores(["**/dist", "**/generated", "**/*.generated.ts", ".coupond"]),
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", ignoreRestSiblings: true },
      ],
    },
  },
  { files: ["examples/client/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["console/**/*.{ts,tsx}"],
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/no-restricted-imports": ["error", { patterns: [serverOnly] }],
    },
  },
  {
    files: ["src/**/*.ts", "console/**/*.{ts,tsx}"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/config.ts"],
    rules: {
      "no-restricted-properties": [
        "error",
        { object: "process", property: "env", message: "Only src/config.ts reads settings." },
      ],
    },
  },
  layerRules,
);
