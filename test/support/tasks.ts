import { expect } from "vitest";
import type { ModelRequest, Reply } from "../fakes/model/index.ts";
import { call, openWorkshop } from "./workshop.ts";

export const wait = (until: string, reason = "check again") => call("task_wait", { until, reason });
export const delegate = (...tasks: string[]) => call("task_delegate", { tasks });
export const plan = (steps: Record<string, string>) =>
  call("plan_set", { steps: Object.entries(steps).map(([title, state]) => ({ title, state })) });

export interface Asked extends ModelRequest {
  /** Everything that the model was shown, as one text. */
  all: string;
  answer(reply: Reply): void;
  calls(...calls: object[]): void;
}

/** Lets the test play the model: each request waits until it is answered. */
export function playModel(model: { script(request: ModelRequest): Reply | Promise<Reply> }) {
  const waiting: Asked[] = [];
  model.script = (request) =>
    new Promise((answer) => {
      const all = request.messages.map(({ text }) => text).join("\n");
      waiting.push({ ...request, all, answer, calls: (...calls) => answer({ calls } as Reply) });
    });
  return {
    unanswered: waiting,
    /** The next request, or the next one whose question matches. */
    async asked(question = /(?:)/): Promise<Asked> {
      const find = () => waiting.findIndex((request) => question.test(request.question));
      await expect.poll(find).not.toBe(-1);
      return waiting.splice(find(), 1)[0];
    },
  };
}

/** A workshop whose model the test plays. */
export async function openTasks(...setup: Parameters<typeof openWorkshop>) {
  const team = await openWorkshop(...setup);
  const played = playModel(team.model);
  return Object.assign(team, played, {
    /** Answers the next request with a text, and waits until that has been delivered. */
    async finish(text = "Done."): Promise<Asked> {
      const request = await played.asked();
      request.answer(text);
      await team.settled();
      return request;
    },
    waits: () => team.gateway.runtime.repos.waits.pending(),
  });
}
