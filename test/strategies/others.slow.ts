import { describe } from "@jest/globals";
import { STRATEGY_NAMES } from "../../src/config.ts";
import { testPromises } from "./promises.ts";

const others = STRATEGY_NAMES.filter((name) => name !== "batch");
describe.each(others)("%s, on two instances", (strategy) => testPromises(strategy));
