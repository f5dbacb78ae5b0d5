import { describe } from "@jest/globals";
import { testPromises } from "./promises.ts";

describe("batch, on two instances", () => testPromises("batch"));
