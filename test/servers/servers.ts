// Starts real model servers on loopback, each with the tiny model, a scratch home and no other environment.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, type TestContext } from "vitest";
import { serve } from "../fakes/http.ts";
import { cannotRun } from "../support/sandbox.ts";
import { OLLAMA_TEMPLATE, tinyModel } from "./tiny-model.ts";

const WINDOW = 16_384;

export interface Server {
  baseUrl: string;
  log: string;
}

export function startLlama(context: TestContext, ...flags: string[]): Promise<Server> {
  return start(context, "llama-server", "/health", ({ port }) => ({
    args: [
      ...[
        "--model",
        "tiny.gguf",
        "--alias",
        "tiny",
        "--ctx-size",
        `${WINDOW}`,
        "--threads",
        "1",
        "--offline",
      ],
      ...["--host", "127.0.0.1", "--port", port, ...flags],
    ],
    env: {},
  }));
}

export async function startOllama(context: TestContext): Promise<Server> {
  const server = await start(context, "ollama", "/api/version", ({ host }) => ({
    args: ["serve"],
    env: { OLLAMA_HOST: host, OLLAMA_NO_CLOUD: "1", OLLAMA_CONTEXT_LENGTH: `${WINDOW}` },
  }));
  const template = `TEMPLATE """${OLLAMA_TEMPLATE}"""`;
  writeFileSync(
    join(server.options.cwd, "Modelfile"),
    `FROM ./tiny.gguf\n${template}\nPARAMETER num_thread 1\n`,
  );
  await promisify(execFile)(server.program, ["create", "tiny"], server.options);
  return server;
}

async function start(context: TestContext, name: string, readyPath: string, launchFor) {
  const program =
    process.env.PATH.split(delimiter)
      .map((folder) => join(folder, name))
      .find(existsSync) ??
    cannotRun(context, `This test needs ${name} on the PATH. .ci/servers installs it.`);
  const cwd = mkdtempSync(join(tmpdir(), "foyer-server-"));
  writeFileSync(join(cwd, "tiny.gguf"), tinyModel());

  const { url, close } = await serve(() => {});
  await close();
  const { args, env } = launchFor(new URL(url));
  const options = { cwd, env: { HOME: cwd, ...env } };
  const child = spawn(program, args, options);
  const exited = once(child, "exit");
  const server = { program, options, baseUrl: `${url}/v1`, log: "" };
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (bytes) => {
      server.log += bytes;
    });
  onTestFinished(async () => {
    child.kill();
    await exited;
    rmSync(cwd, { recursive: true });
  });

  const isReady = () =>
    fetch(url + readyPath).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(isReady, { interval: 50, timeout: 30_000 }).toBe(true);
  return server;
}
