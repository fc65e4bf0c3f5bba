import { expect, test } from "vitest";
import { withoutNulls } from "../../runtime/core/tools/arguments.ts";

const text = { type: "string" };
const object = (a: unknown, more = {}) => ({ type: "object", properties: { a }, ...more });

test.each([
  ["a type", object(text)],
  ["a choice", object({ enum: ["x"] })],
  ["a union", object({ anyOf: [text, { type: "number" }] })],
  ["a reference", object({ $ref: "#/$defs/text" }, { $defs: { text } })],
  ["a closed object", { additionalProperties: false }],
  ["a record", { additionalProperties: text }],
  ["one of several shapes", { oneOf: [object(text), { properties: { b: text } }] }],
])("null is dropped where %s rules it out", (_, schema) => {
  expect(withoutNulls({ a: null }, schema)).toEqual({});
});

test.each([
  ["a list of types", object({ type: ["string", "null"] })],
  ["a union", object({ anyOf: [text, { type: "null" }] })],
  ["OpenAPI's nullable", object({ ...text, nullable: true })],
  ["a schema for anything", object({})],
  ["an open object", { type: "object" }],
  ["a required key", object(text, { required: ["a"] })],
  ["a schema that is nonsense", { properties: 3, anyOf: "x", $ref: "#" }],
])("null stays with %s", (_, schema) => {
  expect(withoutNulls({ a: null }, schema)).toEqual({ a: null });
});

test("it is dropped at any depth, but never from a list", () => {
  const schema = { properties: { a: text, more: { type: "array", items: { $ref: "#" } } } };
  expect(withoutNulls({ more: [null, { a: "x", more: [{ a: null, more: null }] }] }, schema)).toEqual({
    more: [null, { a: "x", more: [{}] }],
  });
});
