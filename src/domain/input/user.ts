import { z } from "zod";
import { identifier } from "./values.ts";

export const userInput = z.object({ userId: identifier });
