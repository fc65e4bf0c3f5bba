// Writes the client's types from the OpenAPI document. `npm test -- client --update` saves the result.

export function generateOperations(document): string {
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      path,
      method: method.toUpperCase(),
      ...operation,
    })),
  );
  return [
    "// Generated from the OpenAPI document by `npm test -- client --update`. Do not edit.",
    "",
    `export interface Operations ${typeOf(objectOf(operations.map((operation) => [operation.operationId, schemaOf(operation)])), "")}`,
    "",
    "export const ROUTES = {",
    ...operations.map(
      ({ operationId, method, path }) => `  ${operationId}: { method: "${method}", path: "${path}" },`,
    ),
    "} as const;",
    "",
  ].join("\n");
}

function objectOf(entries) {
  return { type: "object", properties: Object.fromEntries(entries), required: entries.map(([name]) => name) };
}

function schemaOf({ summary, parameters = [], requestBody, responses }) {
  const body = requestBody?.content["application/json"].schema;
  const input = {
    type: "object",
    properties: {
      ...Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
      ...body?.properties,
    },
    required: [
      ...parameters.filter((parameter) => parameter.required).map(({ name }) => name),
      ...(body?.required ?? []),
    ],
  };
  const {
    "application/json": json,
    "application/jsonl": line,
    "application/octet-stream": bytes,
    "text/event-stream": events,
  } = responses[200].content;
  const members = [
    ["input", input],
    ...(json ? [["output", json.schema]] : []),
    ...(line ? [["line", line.schema]] : []),
    ...(bytes ? [["bytes", { type: "boolean", const: true }]] : []),
    ...(events ? [["event", events.schema]] : []),
  ];
  return { ...objectOf(members), description: summary };
}

function typeOf(schema, indent: string): string {
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return alternatives.map((alternative) => typeOf(alternative, indent)).join(" | ");
  if (!schema.type) return "unknown";
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (Array.isArray(schema.type))
    return schema.type.map((type) => typeOf({ ...schema, type }, indent)).join(" | ");
  if (schema.type === "array") return `Array<${typeOf(schema.items, indent)}>`;
  if (schema.type === "integer") return "number";
  if (["string", "number", "boolean", "null"].includes(schema.type)) return schema.type;
  if (schema.type !== "object") throw new Error(`No type for ${JSON.stringify(schema)}`);

  if (!schema.properties) return `Record<string, ${typeOf(schema.additionalProperties, indent)}>`;

  const inner = `${indent}  `;
  const fields = Object.entries(schema.properties).flatMap(([name, field]) => [
    ...(field.description ? [`${inner}/** ${field.description} */`] : []),
    `${inner}${name}${schema.required?.includes(name) ? "" : "?"}: ${typeOf(field, inner)};`,
  ]);
  return fields.length > 0 ? `{\n${fields.join("\n")}\n${indent}}` : "Record<string, never>";
}
