import { z } from "zod";
import type { Basics } from "../../basics.ts";
import { BadFields, TooMany } from "../../http/failures.ts";
import { checkHost, checkOrigin } from "../../http/origin.ts";
import { parseInput } from "../../http/serve.ts";
import type { Entrance } from "../../http/server.ts";
import { Guesses } from "./guesses.ts";
import { say } from "./phrases.ts";

const input = z.strictObject({
  code: z.string().max(100),
  device: z.string().trim().min(1).max(100).default("A device"),
});

/**
 * Trades a one-time code for a device's secret. That is no cookie: a browser sends those to every port of a host,
 * and a home server has other services on its other ports.
 */
export function signInEntrance({ records, config, clock, log }: Basics): Entrance {
  const guesses = new Guesses(clock);

  return (scope) => {
    scope.post("/auth/sign-in", { bodyLimit: 1024 }, async (request, reply) => {
      checkHost(request, config.current.server);
      checkOrigin(request, config.current.server);
      const { code, device } = parseInput(input, request.body);
      const forgive = guesses.count(request.ip);
      if (!forgive) throw new TooMany(say`There were too many wrong codes. Try again in five minutes.`);

      const token = await records.store.write(() => records.devices.signIn(code, device));
      if (!token) {
        log.warn({ from: request.ip }, "A sign-in with a wrong code was refused.");
        throw new BadFields({ code: say`That code is wrong, used or expired. Get a new one.` });
      }
      forgive();
      reply.header("cache-control", "no-store");
      return { token };
    });
  };
}
