/** The code goes after the `#`, which a browser sends to no server, so it is in no proxy's log. */
export function signInLink(url: string, code: string): string {
  return `${url}/#/sign-in/${code}`;
}
