import { expect, test } from "vitest";
import { Browsers } from "../../../runtime/capabilities/browser/browsers.ts";
import { DAY_MS } from "../../../runtime/core/clock.ts";
import { TestClock } from "../../support/clock.ts";

test("a chat's place at the browser is let go once it has long been unused, unless it is watched", async () => {
  const clock = new TestClock();
  const browsers = new Browsers("unused", undefined, { clock });
  const stationOf = (id: number) => browsers.of({ id, personId: null, workspace: "default" });
  const [unused, watched, recent] = [1, 2, 3].map(stationOf);
  const watch = watched.screen.watch({ id: 1 }, new AbortController().signal);
  await watch.next();

  clock.advance(DAY_MS);
  stationOf(3);
  stationOf(4);
  expect(stationOf(1)).not.toBe(unused);
  expect(stationOf(2)).toBe(watched);
  expect(stationOf(3)).toBe(recent);
  await watch.return(undefined);
});
