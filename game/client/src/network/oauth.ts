/** Everything that needs Bluesky's OAuth client. It is large, so `account.ts` loads it on demand. */

import {
  BrowserOAuthClient,
  OAuthCallbackError,
  OAuthResolverError,
  type OAuthSession,
  TokenInvalidError,
  TokenRefreshError,
  TokenRevokedError,
} from "@atproto/oauth-client-browser";
import { readConfig } from "../shell/config.ts";
import { messageOf } from "./api.ts";
import { Problem } from "./problems.ts";
import { COLLECTION } from "./record.ts";

const TIMEOUT_MS = 20_000;
const EXPIRED = "Your sign-in has expired.";
const UNREACHABLE = "Your account's server cannot be reached.";

const config = readConfig();
let loaded: BrowserOAuthClient | undefined;

/** A session belongs to its client id, so every page must arrive at the same one. */
function loopbackClientId(): string {
  const uris = config.redirectPaths.map((path) => ["redirect_uri", location.origin + path]);
  return `http://localhost?${new URLSearchParams([...uris, ["scope", config.scope]]).toString()}`;
}

// Not `AbortSignal.any`, which is newer than the browsers that the build targets.
function fetchWithDeadline(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  const either = new AbortController();
  for (const signal of [request.signal, AbortSignal.timeout(TIMEOUT_MS)]) {
    if (signal.aborted) either.abort(signal.reason);
    signal.addEventListener("abort", () => either.abort(signal.reason));
  }
  return fetch(request, { signal: either.signal });
}

async function client(): Promise<BrowserOAuthClient> {
  const fresh =
    loaded ??
    (await BrowserOAuthClient.load({
      clientId: config.clientId ?? loopbackClientId(),
      handleResolver: config.handleResolverUrl,
      plcDirectoryUrl: config.plcUrl,
      allowHttp: config.allowHttp,
      fetch: fetchWithDeadline,
    }));
  return (loaded ??= fresh);
}

/** The address of the player's own sign-in page, which will return to this one. */
export async function authorizeUrl(actor: string): Promise<URL> {
  try {
    const oauth = await client();
    return await oauth.authorize(actor, {
      scope: config.scope,
      redirect_uri: oauth.findRedirectUrl(),
    });
  } catch (error) {
    if (isNetworkFailure(error)) {
      throw new Problem(`The servers that know ${actor} cannot be reached.`);
    }
    throw new Problem(
      error instanceof OAuthResolverError
        ? `No account was found for ${actor}. Check the spelling.`
        : `Sign-in could not start: ${messageOf(error)}`,
    );
  }
}

export async function finishSignIn(answer: URLSearchParams) {
  try {
    const oauth = await client();
    const { session } = await oauth.callback(answer, { redirect_uri: oauth.findRedirectUrl() });
    const identity = await oauth.identityResolver.resolve(session.did).catch(() => null);
    const verified = identity && identity.handle !== "handle.invalid";
    return { did: session.did, handle: verified ? identity.handle : null };
  } catch (error) {
    const denied = error instanceof OAuthCallbackError && answer.get("error") === "access_denied";
    const cause = denied ? "Sign-in was declined." : `Sign-in failed: ${messageOf(error)}.`;
    throw new Problem(cause, "sign-in");
  }
}

/** The tokens leave this browser even if their server cannot be told. */
export async function revoke(did: string): Promise<void> {
  const oauth = await client();
  await oauth.revoke(did).catch(() => undefined);
}

export const putRecord = (did: string, rkey: string, record: object) =>
  write(did, "putRecord", { rkey, record });

export const deleteRecord = (did: string, rkey: string) => write(did, "deleteRecord", { rkey });

// One tab's refresh voids the token that another is about to send, so tabs write in turn.
async function write(did: string, method: string, input: object): Promise<void> {
  const response = await navigator.locks.request("orbview.repo", async () => {
    try {
      const session: OAuthSession = await (await client()).restore(did);
      return await session.fetchHandler(`/xrpc/com.atproto.repo.${method}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ repo: did, collection: COLLECTION, ...input }),
      });
    } catch (error) {
      const ended = [TokenRefreshError, TokenRevokedError, TokenInvalidError];
      if (ended.some((kind) => error instanceof kind)) throw new Problem(EXPIRED, "sign-in");
      throw new Problem(UNREACHABLE);
    }
  });
  if (!response.ok) throw await refusal(response);
}

async function refusal(response: Response): Promise<Problem> {
  const answer = (await response.json().catch(() => null)) as Record<string, unknown> | null;
  if (answer?.error === "ScopeMissingError") {
    return new Problem("Your account did not grant the permission to write scores.", "sign-in");
  }
  if (response.status === 401 && answer?.error !== "AccountDeactivated") {
    return new Problem(EXPIRED, "sign-in");
  }
  const cause = typeof answer?.message === "string" ? answer.message.slice(0, 200) : "no reason";
  return new Problem(`Your account's server refused (${response.status}: ${cause}).`);
}

/** The library wraps the `TypeError` or timeout of a failed fetch in errors of its own. */
function isNetworkFailure(error: unknown): boolean {
  if (error instanceof TypeError || error instanceof DOMException) return true;
  return error instanceof Error && isNetworkFailure(error.cause);
}
