import entries from "./catalogue.json" with { type: "json" };
import { loopbackReturn } from "./oauth/address.ts";

export const NEEDS = ["nothing", "sign_in", "own_app", "token"] as const;

/** A service that has an MCP server of its own. Being listed here makes Foyer contact none of them. */
export interface Service {
  readonly id: string;
  readonly title: string;
  readonly category: string;
  readonly url: string;
  readonly needs: (typeof NEEDS)[number];
  readonly sse?: boolean;
  /** What it holds is one person's as a rule, so each signs in for themselves. */
  readonly personal?: boolean;
  readonly scopes?: readonly string[];
  /** How to come by the app or the token. */
  readonly make?: string;
  /** Where the token goes, if not after `Bearer`. */
  readonly token?: { readonly header?: string; readonly query?: string; readonly address?: boolean };
  readonly note?: string;
}

export const CATALOGUE = entries as readonly Service[];

export function serviceNamed(id: string): Service | undefined {
  return CATALOGUE.find((service) => service.id === id);
}

/** What an owner has to do. `usualReturn` is where a sign-in from a chat comes back to. */
export function stepsFor({ id, title, needs, make }: Service, usualReturn: string): string[] {
  const returns = [...new Set([loopbackReturn(), usualReturn])].join(" and ");
  const connect = `Run \`foyer connect ${id}\``;
  return {
    nothing: [`${connect}. It takes no account.`],
    sign_in: [`${connect}, open the link and sign in.`],
    own_app: [
      make ?? `Create an OAuth app in your ${title} account.`,
      `Let it redirect to ${returns}`,
      `${connect}, enter the app's client id and secret, open the link and sign in.`,
    ],
    token: [make ?? `Create a token in your ${title} account.`, `${connect} and enter the token.`],
  }[needs];
}

/** Without them, Google gives no refresh token. */
export function signInParams({ url }: Service): Record<string, string> | undefined {
  const isGoogle = new URL(url).hostname.endsWith(".googleapis.com");
  return isGoogle ? { access_type: "offline", prompt: "consent select_account" } : undefined;
}

/** Whether a query has every word of a name, as "google drive files" has of `google-drive`. */
export function isNamedIn(query: string, name: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const asked = wordsOf(query);
  return wordsOf(name).every((word) => asked.includes(word));
}
