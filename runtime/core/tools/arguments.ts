/** Reads a tool's arguments by its JSON Schema, which an MCP server may have written in any shape. */
import { Refusal } from "../errors.ts";

type JsonObject = Record<string, unknown>;

/** A longer one would lose its middle as a result. */
const MAX_SCHEMA_LENGTH = 16_000;

/** A refusal of a call's arguments, with all that the model needs to write them again. */
export function refusalWithSchema(problem: string, schema: JsonObject): Refusal {
  const json = JSON.stringify(schema);
  const help =
    json.length > MAX_SCHEMA_LENGTH ? "tool_search shows the schema." : `The tool's schema: ${json}`;
  return new Refusal(`${problem}\n${help}`);
}

/** Models write `null` for an argument that they mean to leave out. It stays where the schema allows it or requires the key. */
export function withoutNulls(input: JsonObject, root: JsonObject): JsonObject {
  function inValue(value: unknown, schemas: readonly unknown[]): unknown {
    if (isObject(value)) return inObject(value, schemas);
    if (!Array.isArray(value)) return value;
    const variants = variantsOf(schemas, root);
    const items = variants.flatMap(({ items, prefixItems }) => [items ?? [], prefixItems ?? []].flat());
    return items.length > 0 ? value.map((item) => inValue(item, items)) : value;
  }

  function inObject(object: JsonObject, schemas: readonly unknown[]): JsonObject {
    const variants = variantsOf(schemas, root);
    if (variants.length === 0) return object;
    const entries = Object.entries(object).flatMap(([key, value]) => {
      const holders = variants.filter((variant) => propertyOf(variant, key) !== undefined);
      const properties = holders.map((holder) => propertyOf(holder, key));
      if (value !== null) return [[key, inValue(value, properties)]];
      const isOptional = holders.some(({ required }) => !listOf(required).includes(key));
      const isAllowed = properties.includes(true) || variantsOf(properties, root).some(allowsNull);
      return isOptional && !isAllowed ? [] : [[key, null]];
    });
    return Object.fromEntries(entries);
  }

  return inObject(input, [root]);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The schemas, and all that they refer to or are combined of, each once. */
function variantsOf(schemas: readonly unknown[], root: JsonObject): JsonObject[] {
  const variants = new Set(schemas.filter(isObject));
  for (const { $ref, anyOf, oneOf, allOf } of variants) {
    const parts = [targetOf($ref, root), ...listOf(anyOf), ...listOf(oneOf), ...listOf(allOf)];
    for (const part of parts.filter(isObject)) variants.add(part);
  }
  return [...variants];
}

/** Only a reference within the schema is followed. */
function targetOf(reference: unknown, root: JsonObject): unknown {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  let target: unknown = root;
  for (const step of reference.split("/").slice(1)) target = Object(target)[step];
  return target;
}

function propertyOf({ properties, additionalProperties }: JsonObject, key: string): unknown {
  return isObject(properties) && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
}

/** Judges by the schema's own keywords. A schema that only refers to others is judged by those. */
function allowsNull(schema: JsonObject): boolean {
  if (schema.nullable === true) return true;
  if ("const" in schema) return schema.const === null;
  if ("enum" in schema) return listOf(schema.enum).includes(null);
  if ("type" in schema) return [schema.type].flat().includes("null");
  return !["$ref", "anyOf", "oneOf", "allOf"].some((keyword) => keyword in schema);
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}
