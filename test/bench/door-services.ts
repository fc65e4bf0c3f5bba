// What stands for the outside world while the doors are walked.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startGitHost } from "../fakes/git-host.ts";
import { sendJson, serve } from "../fakes/http.ts";
import { startService } from "../fakes/mcp/service.ts";
import { SOUNDS, VIDEO } from "../fakes/media.ts";
import { startSearch } from "../fakes/search.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startWechat } from "../fakes/wechat/index.ts";
import { png } from "../support/team.ts";

export type Services = Awaited<ReturnType<typeof startServices>>;

const PAGE = `<title>Notes</title><input aria-label="Search"><a href="/notes.csv" download>Notes</a>
<button onclick="setTimeout(() => confirm('Sure?'), 500)">Clear</button>${"<p>The release notes</p>".repeat(2000)}`;

/** A web site, which is also an API and a provider of media. */
function startSite() {
  const answers = {
    "/audio/transcriptions": { text: "the release notes" },
    "/audio/speech": SOUNDS.opus("the release notes"),
    "/images/generations": { data: [{ b64_json: png("A cat").content.toString("base64") }] },
    "/videos": { id: "1" },
    "/videos/1": { status: "completed" },
    "/videos/1/content": VIDEO,
    "/notes.csv": Buffer.from("release,notes"),
  };
  return serve(({ url }, response) => {
    const answer = answers[url];
    if (!answer) return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
    return Buffer.isBuffer(answer) ? response.end(answer) : sendJson(response, 200, answer);
  });
}

/**
 * The only programs on the PATH. The probe is not inside them, so each has a fence of its own: git reaches only its
 * fake host, and a sandbox has no network. Chromium goes through Foyer's proxy, where the probe is.
 */
function putPrograms(folder: string, gitHost: string): void {
  const programs = {
    git: `GIT_ALLOW_PROTOCOL=file:http no_proxy= NO_PROXY= exec git -c http.proxy=${gitHost}`,
    bwrap: "exec unshare --map-current-user --net bwrap",
    chromium: "exec chromium",
  };
  mkdirSync(folder);
  for (const [name, line] of Object.entries(programs))
    writeFileSync(join(folder, name), `#!/bin/sh\nexport PATH=/usr/bin:/bin\n${line} "$@"\n`, {
      mode: 0o755,
    });
}

export async function startServices(root: string) {
  const endings = [];
  const [site, search, tracker, slack, wechat, git] = await Promise.all([
    startSite(),
    startSearch(),
    startService(),
    startSlack(),
    startWechat(),
    startGitHost({ "README.md": "The release notes" }, (end) => endings.push(end)),
  ]);
  const path = join(root, "programs");
  putPrograms(path, new URL(git.settings.url).origin);
  tracker.keys["a-key-of-the-tracker"] = "olga";

  return {
    ...{ site, search, tracker, slack, wechat, git, path },
    urls: [
      ...[site, search, tracker, tracker.authority].map(({ url }) => url),
      ...[slack, wechat].map(({ settings }) => settings.apiUrl),
    ],
    close: () =>
      Promise.all([
        ...[site, search, tracker, slack, wechat].map((fake) => fake.close()),
        ...endings.map((end) => end()),
      ]),
  };
}
