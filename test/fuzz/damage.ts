// Damages one spot of a real payload, which gets much further into a parser than random bytes do.
import fc from "fast-check";
import { parseJson } from "../../channels/shared/json.ts";
import { textOf } from "./fuzzing.ts";

const junk = fc.oneof(
  fc.constantFrom(undefined, null, true, 0, -1, 0.5, 2 ** 53, "", "0", "constructor", "__proto__"),
  fc.constantFrom([], {}, [null], [[]], [{}], { toString: 1 }),
  textOf(["a", "1", " ", "<", ">", "@", "%", "{", '"', "\\", "$&", "(", "*"], 6),
);

export const damages = fc.record({ threadRef: fc.nat(), junk, cut: fc.boolean() }, { noNullPrototype: true });

/** A copy in which one value is replaced, left out or cut short. It reaches into JSON inside a string too. */
export function damaged(payload, { threadRef, junk, cut }) {
  const variants = [
    ...variantsOf(payload, (value) => (cut && typeof value === "string" ? half(value) : junk)),
  ];
  return variants[threadRef % variants.length];
}

function* variantsOf(value, replace): Generator<unknown> {
  yield replace(value);
  if (typeof value === "string" && value.startsWith("{")) {
    for (const variant of variantsOf(parseJson(value), replace)) yield JSON.stringify(variant);
  } else if (typeof value === "object" && value) {
    for (const [key, inner] of Object.entries(value))
      for (const variant of variantsOf(inner, replace))
        yield Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: variant });
  }
}

function half(text: string): string {
  return text.slice(0, text.length / 2);
}
