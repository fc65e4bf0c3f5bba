/** An integration that a call cannot do without. */
export interface Missing {
  readonly name: string;
  /** It is the asker's own connection that is missing, and not the team's. */
  readonly personal: boolean;
  /** How the connection stood. Once it stands otherwise, the call is worth another try. */
  readonly stamp: string;
}

/**
 * Any tool's `run` may throw it, as long as the call has had no effect yet. The turn is parked as for an approval,
 * and the call is made again when the integration has been connected.
 */
export class NotConnected extends Error {
  constructor(readonly missing: Missing) {
    super(`${missing.name} is not connected.`);
  }
}
