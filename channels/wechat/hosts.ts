export const DEFAULT_API = "https://ilinkai.weixin.qq.com";
const DEFAULT_CDN = "https://novac2c.cdn.weixin.qq.com/c2c";
const TENCENT_HOST = /\.(?:weixin\.qq|wechat)\.com$/;

export interface Hosts {
  readonly api: string;
  readonly cdn: string;
  /** An address that the server named, if it is WeChat's own or, with another `apiUrl`, on that same host. */
  trusted(address: string | undefined): URL | undefined;
}

export function hostsFor(apiUrl = DEFAULT_API): Hosts {
  const api = apiUrl.replace(/\/+$/, "");
  const root = new URL(api);
  const isSibling = (url: URL): boolean => url.protocol === root.protocol && url.hostname === root.hostname;
  const isTrusted = isTencent(root) ? isTencent : isSibling;
  return {
    api,
    cdn: isTencent(root) ? DEFAULT_CDN : `${api}/c2c`,
    trusted(address) {
      const url = address && URL.canParse(address) ? new URL(address) : undefined;
      return url && isTrusted(url) ? url : undefined;
    },
  };
}

function isTencent(url: URL): boolean {
  return url.protocol === "https:" && TENCENT_HOST.test(url.hostname);
}
