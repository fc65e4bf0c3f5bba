import { z } from "zod";
import { MINUTE_MS } from "../../../runtime/core/clock.ts";
import { RateLimiter } from "../../../runtime/core/rate-limiter.ts";
import type { GatewayContext } from "../../context.ts";
import { BadFields, TooMany } from "../../http/failures.ts";
import { checkHost, checkOrigin } from "../../http/origin.ts";
import { parseInput } from "../../http/serve.ts";
import type { HttpEndpoint } from "../../http/server.ts";
import { say } from "./phrases.ts";

const FROM_ONE = { count: 10, perMs: 5 * MINUTE_MS };
/** The limit over all addresses, for an attacker who has many. */
const FROM_ALL = { count: 1000, perMs: 5 * MINUTE_MS };

const input = z.strictObject({
  code: z.string().max(100),
  device: z.string().trim().min(1).max(100).default("A device"),
});

/**
 * Trades a one-time code for a device's secret. That is no cookie: a browser sends those to every port of a host,
 * and a home server has other services on its other ports.
 */
export function signInEndpoint({ repos, config, clock, log }: GatewayContext): HttpEndpoint {
  const guesses = new RateLimiter(clock);

  return (scope) => {
    scope.post("/auth/sign-in", { bodyLimit: 1024 }, async (request, reply) => {
      checkHost(request, config.current.server);
      checkOrigin(request, config.current.server);
      const { code, device } = parseInput(input, request.body);
      // An attempt is counted before it is checked, so that parallel attempts cannot exceed the limit.
      const windows = [guesses.window(request.ip, FROM_ONE), guesses.window("", FROM_ALL)];
      if (windows.some((window) => window.free(clock.now()) <= 0))
        throw new TooMany(say`There were too many wrong codes. Try again in five minutes.`);
      for (const window of windows) window.take(clock.now(), request.id);

      const token = await repos.store.write(() => repos.devices.signIn(code, device));
      if (!token) {
        log.warn({ from: request.ip }, "A sign-in with a wrong code was refused.");
        throw new BadFields({ code: say`That code is wrong, used or expired. Get a new one.` });
      }
      for (const window of windows) window.uses.delete(request.id);
      reply.header("cache-control", "no-store");
      return { token };
    });
  };
}
