import { openNetwork } from "../../../channels/network.ts";
import type { Network } from "../../../channels/port.ts";
import { MINUTE_MS, systemClock } from "../../../runtime/core/clock.ts";
import { counted } from "../../../runtime/core/text.ts";
import { isOnThisMachine } from "../../config/values.ts";
import { type Check, failed, unchecked } from "./check.ts";

const TOLERANCE_MS = MINUTE_MS;
const BY_HAND = "`timedatectl` shows whether the time is synchronised.";

interface Reading {
  readonly source: string;
  readonly aheadMs: number;
}

/** Compares the clock with the `Date` of answers that the other checks get anyway, so no further host is asked. */
export class ServerDates {
  private readonly readings: Reading[] = [];
  private agree = (): void => {};
  private readonly agreed = new Promise<void>((resolve) => {
    this.agree = resolve;
  });

  /** A network that records the `Date` of each response. */
  async network(source: string, proxy: string | undefined): Promise<Network> {
    const network = await openNetwork(proxy);
    const noting: typeof fetch = async (input, init) => {
      const response = await network.fetch(input, init);
      this.note(source, response);
      return response;
    };
    return { ...network, fetch: noting, postJson: undefined };
  }

  /** One service that agrees is enough. Without one, it waits for all that are `asked`. */
  check(asked: Promise<unknown>): Check {
    return {
      name: "clock",
      run: async () => {
        await Promise.race([this.agreed, asked]);
        const [best] = this.readings.toSorted((a, b) => Math.abs(a.aheadMs) - Math.abs(b.aheadMs));
        if (!best) return [unchecked(`No service on another machine told the time. ${BY_HAND}`)];
        if (Math.abs(best.aheadMs) <= TOLERANCE_MS) return [];
        const minutes = counted(Math.round(Math.abs(best.aheadMs) / MINUTE_MS), "minute");
        return [
          failed(
            `This machine is ${minutes} ${best.aheadMs > 0 ? "ahead of" : "behind"} ${best.source}, so schedules run at ` +
              "the wrong time. Synchronise it: sudo timedatectl set-ntp true",
          ),
        ];
      },
    };
  }

  note(source: string, { headers, url }: Pick<Response, "headers" | "url">): void {
    const aheadMs = systemClock.now() - Date.parse(headers.get("date") ?? "");
    const agrees = Math.abs(aheadMs) <= TOLERANCE_MS;
    // A service on this machine would agree with any clock.
    if (Number.isNaN(aheadMs) || (agrees && isOnThisMachine(url))) return;
    this.readings.push({ source, aheadMs });
    if (agrees) this.agree();
  }
}
