/** Handles a socket's events one at a time, in order of arrival, until the connection ends. */
export class Steps {
  /** Ends the connection, with the failure if there was one. The first call counts. */
  end: (failure?: unknown) => void = () => {};

  private readonly ended = new Promise<unknown>((resolve) => {
    this.end = resolve;
  });
  private chain = Promise.resolve();

  /** Once a step has failed the chain stays rejected, so nothing later is stored or acknowledged. */
  add(step: () => void | Promise<void>): Promise<void> {
    this.chain = this.chain.then(step);
    this.chain.catch(this.end);
    return this.chain;
  }

  /** What has arrived is finished before `close`, while it can still be acknowledged. Stragglers are awaited too. */
  async untilEnded(signal: AbortSignal, close: () => Promise<void>): Promise<void> {
    const abort = (): void => this.end();
    signal.addEventListener("abort", abort);
    const failure = await this.ended;
    signal.removeEventListener("abort", abort);

    await this.chain.catch(() => {});
    await close();
    await this.chain;
    if (failure) throw failure;
  }
}
