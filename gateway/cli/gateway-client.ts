import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import mime from "mime";
import { type Callable, FoyerClient, FoyerError, type Operations } from "../../desktop-lite/client/client.ts";
import { codeOf, Refusal } from "../../runtime/core/errors.ts";
import { findHome, readFile, readToken } from "../config/home.ts";
import { commandLine } from "./output.ts";

/** In base64, this is what the API's limit on a request leaves room for. */
const MAX_UPLOAD_BYTES = 70 * 1024 * 1024;

/** Runs `work` with a client of the gateway that is running in this home. */
export async function withGateway<T>(work: (client: FoyerClient) => Promise<T>): Promise<T> {
  const home = findHome(process.env);
  const url = readFile(home.url).trim();
  const notRunning = new Refusal(
    `Foyer is not running in ${home.root}. Start it with \`${commandLine("start")}\`.`,
  );
  if (!url) throw notRunning;

  try {
    return await work(new FoyerClient({ url, token: readToken(home) }));
  } catch (error) {
    if (error instanceof FoyerError && error.status === 401) {
      throw new Refusal(
        `The server at ${url} refused the token in ${home.token}. If you changed it, restart Foyer.`,
      );
    }
    // This is how fetch tells of a connection that failed or broke.
    throw error instanceof TypeError && error.cause ? notRunning : error;
  }
}

export function call<N extends Callable>(
  name: N,
  input: Operations[N]["input"],
): Promise<Operations[N]["output"]> {
  return withGateway((client) => client.call(name, input));
}

export function readAttachments(paths: readonly string[] = []): Operations["run"]["input"]["attachments"] {
  let total = 0;
  return paths.map((path) => {
    try {
      total += statSync(path).size;
      if (total > MAX_UPLOAD_BYTES)
        throw new Refusal("The files come to more than 70 MB. Send fewer or smaller ones.");
      const data = readFileSync(path).toString("base64");
      return { name: basename(path), mime_type: mime.getType(path) ?? undefined, data };
    } catch (error) {
      throw codeOf(error) ? new Refusal(`${path} cannot be read (${codeOf(error)}). Check the path.`) : error;
    }
  });
}

/** A git URL as it is, and a path in full, since the gateway runs in another folder. */
export function located(typed: string): string {
  return typed.includes(":") && !existsSync(typed) ? typed : resolve(typed);
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
