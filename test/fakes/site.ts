import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { serve } from "./http.ts";

export const PASSWORD = "correct horse 电池";

const SIGN_IN = `<title>Sign in</title>
<form method="post" action="/session">
  <input name="user" aria-label="User" style="position: fixed; left: 0; top: 0; width: 200px; height: 40px">
  <table style="margin-top: 60px"><tr><td><input name="password" type="password"></td></tr></table>
  <button>Sign in</button>
</form>`;

/**
 * A site with a sign-in, whose cookie lasts for the session only. A test adds pages: HTML, or a handler.
 * Under the name `localhost` it is another site than under `127.0.0.1`.
 */
export async function startSite(host: "127.0.0.1" | "localhost" = "127.0.0.1") {
  const sessions = new Map<string, string>();
  const requests: string[] = [];
  const redirect = (response, location: string, headers = {}) =>
    response.writeHead(302, { location, ...headers }).end();

  const pages = {
    "/sign-in": SIGN_IN,
    "/session"(response, { form }) {
      if (form.get("password") !== PASSWORD) return redirect(response, "/sign-in");
      const cookie = `session=${randomUUID()}`;
      sessions.set(cookie, form.get("user"));
      redirect(response, "/account", { "set-cookie": `${cookie}; HttpOnly` });
    },
    "/account": (response, { user }) =>
      user
        ? html(response, "<title>Account</title><h1>Balance: 42 zorkmids</h1>")
        : redirect(response, "/sign-in"),
    "/redirect": (response, { url }) => redirect(response, url.searchParams.get("to")),
  };

  const loopback = await serve((request, response, body) => {
    const url = new URL(request.url, "http://site");
    if (url.pathname !== "/favicon.ico") requests.push(`${request.method} ${request.url} ${body}`.trim());
    const page = pages[url.pathname];
    const visit = {
      url,
      form: new URLSearchParams(String(body)),
      user: sessions.get(request.headers.cookie),
    };
    if (typeof page === "function") page(response, visit);
    else html(response, page ?? "<h1>Not found</h1>", page ? 200 : 404);
  });
  onTestFinished(loopback.close);

  const site = {
    host,
    url: loopback.url.replace("127.0.0.1", host),
    server: loopback.server,
    pages,
    requests,
    connections: 0,
  };
  loopback.server.on("connection", () => site.connections++);
  return site;
}

function html(response, text: string, status = 200): void {
  response.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>${text}`);
}
