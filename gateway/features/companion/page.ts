import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { FastifyReply, FastifyRequest } from "fastify";
import { codeOf } from "../../../runtime/core/errors.ts";
import { PACKAGE_ROOT } from "../../../runtime/core/package.ts";
import type { GatewayContext } from "../../context.ts";
import { NotFound } from "../../http/failures.ts";
import { checkHost } from "../../http/origin.ts";
import type { HttpEndpoint } from "../../http/server.ts";

/** The build leaves each file there gzipped. They are read at each request, so an unused page costs no memory. */
const FOLDER = join(PACKAGE_ROOT, "dist/ui");

/** Nothing is loaded from elsewhere or sent elsewhere, and no string can become markup or script. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob: data:",
  "media-src blob:",
  // It also keeps an app's surface from taking its own frame to another site.
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  vary: "accept-encoding",
};

/** The companion's own files. They hold nothing of the installation, so they need no token. */
export function companionPage({ config }: GatewayContext): HttpEndpoint {
  return (scope) => {
    scope.addHook("onRequest", async (request) => checkHost(request, config.current.server));
    scope.get("/", (request, reply) => send("index.html", "no-cache", request, reply));
    // An asset's name holds its hash.
    scope.get<{ Params: { name: string } }>("/assets/:name", (request, reply) =>
      send(`assets/${request.params.name}`, "max-age=31536000, immutable", request, reply),
    );
  };
}

async function send(
  path: string,
  caching: string,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Buffer> {
  const missing = new NotFound(
    "The companion has no such file. Reload the page, or in a clone run `npm run build`.",
  );
  const { default: mime } = await import("mime");
  const type = mime.getType(path)?.replace(/^text\/.*/, "$&; charset=utf-8");
  if (!type || !/^(assets\/)?\w[\w.-]{0,100}$/.test(path)) throw missing;

  const gzipped = await readFile(join(FOLDER, `${path}.gz`)).catch((error: unknown) => {
    throw codeOf(error) === "ENOENT" ? missing : error;
  });
  reply.headers({ ...HEADERS, "cache-control": caching }).type(type);
  if (!request.headers["accept-encoding"]?.includes("gzip")) return promisify(gunzip)(gzipped);
  reply.header("content-encoding", "gzip");
  return gzipped;
}
