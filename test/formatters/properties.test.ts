import { describe } from "vitest";
import { formatterProperties } from "./properties.ts";
import { platforms } from "./readers.ts";

describe.each(platforms)("$name", formatterProperties);
