import { type Chat, isGroup } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { joined, type LocalizedText, mapText, sentences } from "../../../runtime/core/language/phrase.ts";
import type { Role } from "../../../runtime/core/people/roster.ts";
import type { Store } from "../../../runtime/core/store/store.ts";
import type { GatewayContext } from "../../context.ts";
import type { Admission } from "../../ingress/admission.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import { chatLabel, ROLE_LABELS, requesterLabel } from "../../labels.ts";
import { say } from "./phrases.ts";

const PERSON_WORDS = ["member", "owner"];
const GROUP_WORDS = ["mention", "listen", "internal", "external", "people", "nopeople", "history"];

/** What an owner's `/approve` and `/deny` do when they are about a person or a group. */
export interface AdmissionDecisions {
  approve(words: readonly string[], here: Chat): LocalizedText;
  deny(words: readonly string[], here: Chat): LocalizedText;
  waiting(): LocalizedText[];
}

export function claimCommand({ repos }: GatewayContext, admission: Admission): Command {
  function claim(words: readonly string[], { chat, account }: Invocation): LocalizedText {
    if (!repos.claim.code()) return say`This Foyer has an owner already. They can let you in.`;
    const isRight = repos.claim.redeem(words.join(""));
    if (isGroup(chat)) {
      admission.refreshClaim();
      return sentences(
        say`Send that in a direct chat with me.`,
        isRight && say`Others have seen this code, so \`foyer status\` now shows a new one.`,
      );
    }
    if (!isRight)
      return say`That is not the code. \`foyer status\` on the server shows it; send it as \`!claim CODE\`.`;
    return admission.admit(account, "owner") ? "" : say`You are an owner already.`;
  }

  return { name: "claim", worksOutside: () => true, run: claim };
}

export function admissionDecisions({ repos }: GatewayContext, admission: Admission): AdmissionDecisions {
  /** The chat that a code names or, without one, the group that the command was sent in. */
  function subject(words: readonly string[], here: Chat): Chat {
    const code = words.find((word) => ![...PERSON_WORDS, ...GROUP_WORDS].includes(word.toLowerCase()));
    return code || !isGroup(here) ? admission.requester(code ?? "") : here;
  }

  function approve(words: readonly string[], here: Chat): LocalizedText {
    const chat = subject(words, here);
    const said = words.map((word) => word.toLowerCase());
    const allowed = isGroup(chat) ? GROUP_WORDS : PERSON_WORDS;
    if (said.filter((word) => !allowed.includes(word)).length > (chat === here ? 0 : 1)) {
      throw new Refusal(say`I did not understand all of that. It takes: ${allowed.join(", ")}.`);
    }

    if (chat.account !== null) {
      const role: Role = said.includes("owner") ? "owner" : "member";
      admission.admit(chat.account, role);
      return say`${label(chat, here, repos.store)} is now ${ROLE_LABELS[role]}, and has been told.`;
    }

    const mode = said.includes("listen")
      ? "listen"
      : said.includes("mention")
        ? "mention"
        : (chat.mode ?? "mention");
    const saidExternal = said.includes("external") || (said.includes("internal") ? false : undefined);
    const external = saidExternal ?? chat.external;
    // A refusal is told to the owner, and must come before anything has changed.
    const approved = { ...chat, mode, external } as const;
    admission.checkOnboarding(approved, said);
    const isNews = admission.approveGroup(chat, mode, saidExternal);
    if (said.includes("people") || said.includes("nopeople"))
      admission.setAdmits(approved, !said.includes("nopeople"));
    if (said.includes("history")) admission.importHistory(approved);
    return sentences(
      !(isNews && chat === here) &&
        say`${label(chat, here, repos.store)} is approved: \`${mode}\`, ${external ? say`external` : say`internal`}.`,
      said.includes("nopeople")
        ? say`Being in it no longer makes anyone a member.`
        : said.includes("people") && say`Its people become members, and so does whoever joins it later.`,
      said.includes("history") &&
        say`I am importing its history, and will tell the owners when that is done.`,
    );
  }

  function deny(words: readonly string[], here: Chat): LocalizedText {
    const chat = subject(words, here);
    if (isGroup(chat)) admission.withdrawGroup(chat);
    else admission.decline(chat);
    return chat === here
      ? say`I no longer read this group. An owner can undo that with \`!approve\`.`
      : say`Declined.`;
  }

  function waiting(): LocalizedText[] {
    return repos.entryRequests
      .waiting()
      .map(({ code, chatId }) =>
        joined([`- \`${code}\`: `, requesterLabel(repos.chats.get(chatId), repos.store)]),
      );
  }

  return { approve, deny, waiting };
}

/** A group is told nothing about other chats. */
function label(chat: Chat, here: Chat, store: Store): LocalizedText {
  if (chat === here) return say`This group`;
  if (isGroup(here)) return isGroup(chat) ? say`That group` : say`That person`;
  return mapText(chatLabel(chat, store), (text) => text.replace(/^the group/, "The group"));
}
