import { expect, test } from "vitest";
import { literal } from "../../formatters/literal.ts";
import { Secrets } from "../../gateway/secrets.ts";
import { quotable } from "../../runtime/core/agents/models/failure.ts";

const SECRET = '123:_a*b"c\\d[e_';

test.each([
  ["as it is", SECRET],
  ["in a URL", encodeURIComponent(SECRET)],
  ["in JSON", JSON.stringify(SECRET).slice(1, -1)],
  ["in Markdown", literal(SECRET)],
  ["in Markdown inside JSON", JSON.stringify(literal(SECRET)).slice(1, -1)],
])("a secret is hidden %s", (_, written) => {
  const secrets = new Secrets();
  secrets.add([SECRET.slice(0, 9), SECRET, "ollama"]);
  expect(secrets.redact(`ollama said ${written}, twice: ${written}.`)).toBe(
    "ollama said [secret], twice: [secret].",
  );
});

test("a provider's long error is not cut inside a key that it quotes", () => {
  const before = "no ".repeat(63);
  expect(quotable(`${before}sk-0123456789abcdef`)).toBe(`${before}…`);
});
