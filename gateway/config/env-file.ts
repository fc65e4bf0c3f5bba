import { readFile, saveFile } from "./home.ts";
import { ConfigError, type Problem } from "./problems.ts";
import { tidy } from "./values.ts";

const ASSIGNMENT = /^\s*(?:export\s+)?([A-Za-z_]\w*)\s*=(.*)$/;

/** `NAME=value` lines, with optional quotes, `export` and comments. Nothing in a value is expanded. */
export function readEnvFile(file: string): Record<string, string> {
  const variables: Record<string, string> = {};
  const problems: Problem[] = [];

  for (const [index, line] of readFile(file).split("\n").entries()) {
    const [, name, value] = ASSIGNMENT.exec(line) ?? [];
    if (name && value !== undefined) variables[name] = unquote(value);
    else if (!/^\s*(#|$)/.test(line))
      problems.push({ file, line: index + 1, text: "expected NAME=value, on one line." });
  }
  if (problems.length > 0) throw new ConfigError(problems);
  return variables;
}

function unquote(value: string): string {
  const quoted = /^\s*(["'])(.*?)\1\s*(#.*)?$/.exec(value);
  return tidy(quoted?.[2] ?? value.replace(/\s#.*/, ""));
}

/** Sets variables, takes out those that are undefined, and keeps every other line. */
export function updateEnvFile(file: string, variables: Readonly<Record<string, string | undefined>>): void {
  const kept = readFile(file)
    .trimEnd()
    .split("\n")
    .filter((line) => !Object.hasOwn(variables, ASSIGNMENT.exec(line)?.[1] ?? ""));
  const added = Object.entries(variables).flatMap(([name, value]) => {
    if (value === undefined) return [];
    return /[\s#]/.test(value) ? `${name}='${value}'` : `${name}=${value}`;
  });
  saveFile(file, `${[...kept, ...added].join("\n").trimStart()}\n`);
}
