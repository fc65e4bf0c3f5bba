/** One commit is fetched into a bare repository and never checked out, so no hook, filter or submodule is ever run. */
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { promisify } from "node:util";
import type { Clock } from "../../../core/clock.ts";
import { codeOf, Refusal } from "../../../core/errors.ts";
import { shorten } from "../../../core/text.ts";
import { runProcess } from "../../shell/process.ts";
import { type Entry, MAX_BYTES } from "../bundle.ts";
import { isSkillFile } from "../skill-file.ts";

const FETCH_SECONDS = 180;
/** In blocks of 512 bytes: 200 MiB. */
const MAX_PACK_BLOCKS = 200 * 2048;
/** By a URL's scheme: the transports that git may use for it, after a redirect too. */
const TRANSPORTS: Readonly<Record<string, string>> = {
  "https:": "https",
  "http:": "http:https",
  "file:": "file",
};
/** The address of a page on GitHub or GitLab that shows a folder or a file. */
const PAGE = /^(?<repository>(?:\/[^/]+){2,}?)(?:\/-)?\/(?:tree|blob)\/(?<ref>[^/]+)(?<path>\/.*)?$/;
const TREE_LINE = /^(?<mode>\d+) \w+ (?<id>\w+) +(?<size>\S+)\t(?<path>.*)$/s;
const KINDS: Readonly<Record<string, Entry["kind"]>> = { "120000": "link", "160000": "submodule" };

export interface GitDeps {
  readonly clock: Clock;
  /** The host's PATH, on which git is looked for. */
  readonly path: string;
  proxy(): string | undefined;
}

export interface GitSource {
  readonly url: URL;
  /** A branch, a tag or a whole commit id. */
  readonly ref: string;
  readonly path: string | undefined;
}

export function gitSource(typed: string, ref: string | undefined, path: string | undefined): GitSource {
  const address = typed.replace(/^git\+/, "");
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !TRANSPORTS[url.protocol]) {
    throw new Refusal(
      "Give a folder or a zip file by its full path, or a git URL that starts with https://, http:// or file://. " +
        "What needs SSH, clone yourself and install as a folder.",
    );
  }

  const page = url.protocol === "file:" ? undefined : PAGE.exec(url.pathname)?.groups;
  const wanted = ref ?? (page?.ref ? decoded(page.ref) : decoded(url.hash.slice(1)) || "HEAD");
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_./@+-]*$/u.test(wanted))
    throw new Refusal("The ref must be a branch, a tag or a whole commit id.");

  const shown = page?.path && decoded(page.path);
  Object.assign(url, { pathname: page?.repository ?? url.pathname, search: "", hash: "" });
  return {
    url,
    ref: wanted,
    path: path ?? (shown && isSkillFile(posix.basename(shown)) ? posix.dirname(shown) : shown),
  };
}

/** The entries can be read only while `take` runs. */
export async function takeFromCommit<Taken>(
  { url, ref }: GitSource,
  take: (entries: readonly Entry[]) => Promise<Taken>,
  deps: GitDeps,
  signal: AbortSignal,
): Promise<Taken & { commit: string }> {
  const cwd = await mkdtemp(join(tmpdir(), "foyer-skill-"));
  const env = environment(url, cwd, deps);
  const git = async (...args: string[]): Promise<Buffer> =>
    (await promisify(execFile)("git", args, { cwd, env, signal, encoding: "buffer", maxBuffer: MAX_BYTES }))
      .stdout;

  try {
    await git("init", "--quiet", "--bare", "--template=");
    // What arrives is kept as one file, so that the limit on a file's size bounds it.
    const limited = ["/bin/sh", "-c", `ulimit -f ${MAX_PACK_BLOCKS}; exec "$@"`, "sh"];
    const settings = ["fetch.unpackLimit=1", "core.hooksPath=/dev/null", "maintenance.auto=false"];
    const fetch = [
      "fetch",
      "--quiet",
      "--depth=1",
      "--no-tags",
      "--no-recurse-submodules",
      "--",
      url.href,
      ref,
    ];
    const argv = [...limited, "git", ...settings.flatMap((setting) => ["-c", setting]), ...fetch];
    const { output, failure } = await runProcess(
      { argv, cwd, env, timeoutSeconds: FETCH_SECONDS },
      deps.clock,
      signal,
    );
    if (failure) {
      const cause = shorten(
        (output || failure).replaceAll(url.href, publicAddress(url)).replace(/\s+/g, " "),
        300,
      );
      throw new Refusal(
        `git could not fetch ${ref} (${cause}). Check the address and the ref, which is a branch, a tag or a whole ` +
          "commit id. A repository that is private, or over 200 MB, clone yourself and install as a folder.",
      );
    }

    const commit = String(await git("rev-parse", "--verify", "FETCH_HEAD^{commit}")).trim();
    const lines = String(await git("ls-tree", "-r", "-l", "-z", commit)).split("\0");
    const entries = lines
      .flatMap<Record<string, string>>((line) => TREE_LINE.exec(line)?.groups ?? [])
      .map(
        ({ mode = "", id = "", size, path = "" }): Entry => ({
          path,
          kind: KINDS[mode] ?? "file",
          size: Number(size) || 0,
          read: () => git("cat-file", "blob", id),
        }),
      );
    return { ...(await take(entries)), commit };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (codeOf(error) === "ENOENT") throw new Refusal("git is not installed. Install it, or use a zip file.");
    throw new Refusal(`git could not read ${ref} as a commit. Check the ref, or use a zip file.`);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

/** Without the user and the password, either of which can be a token. */
export function publicAddress(url: URL): string {
  return Object.assign(new URL(url), { username: "", password: "" }).href;
}

/** Nothing of the host's own git is used: no configuration, no credentials, no prompt. */
function environment(url: URL, scratch: string, deps: GitDeps): Record<string, string> {
  const proxy = deps.proxy();
  return {
    PATH: deps.path,
    HOME: scratch,
    GIT_DIR: join(scratch, "repository"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ALLOW_PROTOCOL: TRANSPORTS[url.protocol] ?? "",
    ...(proxy && { http_proxy: proxy, https_proxy: proxy, no_proxy: "localhost,127.0.0.1,::1" }),
  };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
