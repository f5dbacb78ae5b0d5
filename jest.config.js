export default {
  testMatch: ["<rootDir>/test/**/*.test.ts"],
  roots: ["<rootDir>/src", "<rootDir>/test"],
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2023" } }] },
  testEnvironment: "./test/support/jest/environment.js",
  globalSetup: "./test/support/jest/global-setup.js",
  globalTeardown: "./test/support/jest/global-teardown.js",
  reporters: ["default", "./test/support/jest/skip-reporter.js"],
  // Tests spend much of their time waiting, so three keep two cores busy. They share one PostgreSQL.
  maxWorkers: 3,
  // Most tests start processes, so this only has to catch a hang.
  testTimeout: 60_000,
  slowTestThreshold: 60,
};
