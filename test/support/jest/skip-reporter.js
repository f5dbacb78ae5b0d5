import { relative } from "node:path";
import { INSTALL_COMMAND, programs } from "../programs.js";

/** Names the suites that a missing program left out. With TEST_FORBID_SKIPS, a skip fails the run. */
export default class SkipReporter {
  #error;

  onRunComplete(_contexts, { testResults, numPendingTests, numTodoTests }) {
    if (process.env.TEST_FORBID_SKIPS && numPendingTests + numTodoTests > 0) {
      this.#error = new Error("Tests were skipped, and TEST_FORBID_SKIPS is set");
      console.error(this.#error.message);
    }

    const missing = Object.keys(programs).filter((name) => !programs[name]);
    if (missing.length === 0 || numPendingTests === 0) return;
    console.error(`\nNot installed: ${missing.join(", ")}. Skipped for that reason:`);
    for (const { testFilePath, numPendingTests: skipped, testResults: tests } of testResults) {
      if (skipped) console.error(`  ${relative(".", testFilePath)}: ${skipped} of ${tests.length}`);
    }
    console.error(`To run them on Debian or Ubuntu: ${INSTALL_COMMAND}`);
  }

  getLastError() {
    return this.#error;
  }
}
