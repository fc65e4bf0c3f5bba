import { MustWait, type Wait } from "../../core/turns/waits.ts";

/** The kind of wait. */
export const SIGN_IN = "sign-in";

/** An integration that a call cannot do without. */
export interface MissingConnection {
  readonly name: string;
  /** It is the asker's own connection that is missing, and not the team's. */
  readonly personal: boolean;
  /** Identifies the connection's state at the time. Once that changes, the call is worth another try. */
  readonly stamp: string;
}

/** A tool's `run` throws it before the call has had any effect. The call is made again after the sign-in. */
export class NotConnected extends MustWait {
  constructor(missing: MissingConnection) {
    super(SIGN_IN, missing, `${missing.name} is not connected.`);
  }
}

/** Undefined for another kind of wait, and once the asker's data has been erased. */
export function missingConnectionOf({ kind, request }: Wait): MissingConnection | undefined {
  return kind === SIGN_IN ? (request.subject as MissingConnection | undefined) : undefined;
}
