/** What the server tells every page; `indexer/web/pages/` writes it. */
export interface Config {
  /** What the operator calls this instance. */
  name: string;
  /** The origin that players are meant to use, with no trailing slash. */
  publicUrl: string;
  plcUrl: string;
  handleResolverUrl: string;
  /** Whether sign-in may talk to `http` servers, as on a test network. */
  allowHttp: boolean;
  scope: string;
  /** The OAuth client id; null where the loopback client is used, or sign-in cannot work. */
  clientId: string | null;
  /** The address that `localhost` must be sent to; null unless the loopback client is used. */
  loopbackHost: string | null;
  /** The pages that sign-in may return to directly. The first is `/`. */
  redirectPaths: string[];
  /** The only sites that this instance indexes; absent if it indexes all. */
  sites?: string[];
  /** Why sign-in cannot work on this install, as a sentence; null if it can. */
  signInProblem: string | null;
}

export function readConfig(): Config {
  const text = document.getElementById("config")?.textContent;
  if (!text) throw new Error("The page was served without its configuration.");
  return JSON.parse(text) as Config;
}
