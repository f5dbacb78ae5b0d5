import { TestEnvironment } from "jest-environment-node";

/** Lets `requires` skip the file or `describe` block that calls it. */
export default class SkippingEnvironment extends TestEnvironment {
  handleTestEvent(event, state) {
    if (event.name !== "setup") return;
    this.global.skipCurrentBlock = () => {
      state.currentDescribeBlock.mode = "skip";
    };
  }
}
