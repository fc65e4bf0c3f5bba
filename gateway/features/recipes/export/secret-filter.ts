/** Keeps secrets out of an export: those that Foyer knows, every value of `.env`, and what stands where a credential would. */

import type { BundledFile } from "../../../../runtime/capabilities/skills/bundle.ts";
import { decodeText, looksBinary } from "../../../../runtime/core/text.ts";
import type { ConfigDocument, Path } from "../../../config/document.ts";
import { readEnvFile } from "../../../config/env-file.ts";
import { CREDENTIAL_NAME } from "../../../config/values.ts";
import type { FeatureDeps } from "../../../feature.ts";
import { Secrets } from "../../../secrets.ts";

/** A `${NAME}` or an action's `{parameter}`, with the name and the scheme that may stand before it. */
const FILLED_IN = /([\w-]+(=|: ?))?((Bearer|Basic|Token) +)?\$?\{\w+\}/gi;
const PASSWORD_IN_ADDRESS = /\w:\/\/[^\s/]*@/;
/** Such as `--api-key=…` or `Authorization: …`. */
const SETTING = /([\w-]+)(?:=|: ?)(?!\/\/)\S/g;

export class SecretFilter {
  private readonly secrets = new Secrets();

  constructor(
    private readonly deps: FeatureDeps,
    private readonly document: ConfigDocument,
    private readonly warn: (warning: string) => void,
  ) {
    this.secrets.add(Object.values(readEnvFile(deps.context.config.home.env)));
  }

  /** Whether a value of `foyer.yaml` has a credential written into it. `previous` is the argument before it. */
  catches(value: string, path: Path, previous: string): boolean {
    if (path[2] === "plain") return false;
    const literal = value.replace(FILLED_IN, "");
    const isPlain = this.document.isMarkedPlain(path);
    const isHandedOver = path[0] !== "actions" && (path[2] === "env" || path[2] === "headers");
    const names = [
      ...(path.length > 3 && !isPlain ? [String(path.at(-1))] : []),
      ...(/^--?[\w-]+$/.test(previous) ? [previous] : []),
      ...[...literal.matchAll(SETTING)].map(([, name = ""]) => name),
    ];
    const isCaught =
      (literal !== "" && names.some((name) => CREDENTIAL_NAME.test(name))) ||
      PASSWORD_IN_ADDRESS.test(literal) ||
      this.redact(literal) !== literal;
    if (isCaught) this.secrets.add([value]);
    return isCaught || (isHandedOver && !isPlain && literal !== "");
  }

  /** Empty for a file whose secrets cannot be removed. */
  file({ path, content }: BundledFile): BundledFile[] {
    const text = decodeText(content);
    const isClean = (form: string): boolean => this.redact(form) === form;
    if ([path, text, content.toString("latin1")].every(isClean)) return [{ path, content }];
    if (!looksBinary(text) && isClean(path)) return [{ path, content: Buffer.from(this.text(path, text)) }];
    this.warn(`${this.redact(path)} is left out, since it holds a secret.`);
    return [];
  }

  text(path: string, text: string): string {
    const clean = this.redact(text);
    if (clean !== text) this.warn(`${path} held a secret or a value of .env, which is now "[secret]" there.`);
    return clean;
  }

  private redact(text: string): string {
    return this.secrets.redact(this.deps.runtime.redact(text));
  }
}
