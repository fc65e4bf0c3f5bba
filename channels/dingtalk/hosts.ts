const API = "https://api.dingtalk.com";
const OLD_API = "https://oapi.dingtalk.com";

/** Where DingTalk is. Each method judges an address that DingTalk named, and gives the one to use, if any. */
export interface Hosts {
  readonly api: string;
  /** Uploads and session webhooks live on an older host. */
  readonly oldApi: string;
  webhook(named: string): URL | undefined;
  socket(named: string): URL | undefined;
  download(named: string): URL | undefined;
}

export function hostsFor(apiUrl: string | undefined): Hosts {
  const api = (apiUrl ?? API).replace(/\/+$/, "");
  if (api === API) return VENDOR;

  const sameHost = (named: string): URL | undefined => judged(named, (url) => url.host === new URL(api).host);
  return { api, oldApi: api, webhook: sameHost, socket: sameHost, download: sameHost };
}

const VENDOR: Hosts = {
  api: API,
  oldApi: OLD_API,
  webhook: (named) => judged(named, (url) => url.origin === OLD_API),
  socket: (named) =>
    judged(named, (url) => url.protocol === "wss:" && url.hostname.endsWith(".dingtalk.com")),
  // Files lie in cloud storage, whose signed addresses come as plain http and work over TLS too.
  download: (named) => judged(named.replace(/^http:/, "https:"), (url) => url.protocol === "https:"),
};

function judged(named: string, isAllowed: (url: URL) => boolean): URL | undefined {
  const url = URL.canParse(named) ? new URL(named) : undefined;
  return url && isAllowed(url) ? url : undefined;
}
