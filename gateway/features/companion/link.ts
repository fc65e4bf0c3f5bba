/** The code goes after the `#`, which a browser sends to no server, so it is in no proxy's log. */
export function signInLink(url: string, code: string): string {
  return `${url}/#/sign-in/${code}`;
}

export function forwardHint(url: string): string {
  const { port, hostname } = new URL(url);
  return `From another computer, forward the port first: ssh -N -L ${port}:${hostname}:${port} SERVER`;
}
