/** Beginning and ending a sign-in. */

import { OAuthCallbackError, OAuthResponseError } from "@atproto/oauth-client-browser";
import { Problem } from "../problems.ts";
import { client, config } from "./client.ts";
import { causeOf, describeFault, YOUR_SERVER } from "./failures.ts";

export interface Account {
  did: string;
  handle: string | null;
}

/** How a trip through sign-in ended. */
export interface Return {
  outcome: Account | Problem;
  /** The parked clear that the player left to post. */
  rkey?: string;
}

/**
 * The address of the player's own sign-in page, which will return to this one. The wish to post
 * `rkey` travels in this one request's state, so a sign-in that is abandoned takes it along.
 * Where `findRedirectUrl` finds none, the library takes the first, both here and on the way back.
 */
export async function authorizeUrl(actor: string, rkey = ""): Promise<URL> {
  const oauth = await client();
  const { did } = await oauth.identityResolver.resolve(actor).catch((error: unknown) => {
    const fault = describeFault(error, `The server that looks up ${actor}`);
    throw new Problem(fault ?? `No account was found for ${actor}. Check the spelling.`);
  });
  const options = { scope: config.scope, redirect_uri: oauth.findRedirectUrl() };
  return oauth.authorize(actor, { ...options, state: `${did} ${rkey}` }).catch((error: unknown) => {
    const server = `The server that holds ${actor}`;
    throw new Problem(describe(error, server) ?? `${server} does not offer this kind of sign-in.`);
  });
}

export async function finishSignIn(answer: URLSearchParams): Promise<Return> {
  const oauth = await client();
  try {
    const { session, state } = await oauth.callback(answer, {
      redirect_uri: oauth.findRedirectUrl(),
    });
    const { did } = session;
    const identity = await oauth.identityResolver.resolve(did).catch(() => null);
    const verified = identity && identity.handle !== "handle.invalid";
    const [meant, rkey] = state?.split(" ") ?? [];
    // A server may let the player switch accounts on its page. They did not ask to post from that.
    const outcome = { did, handle: verified ? identity.handle : null };
    return { outcome, rkey: did === meant ? rkey : undefined };
  } catch (error) {
    const state = causeOf(error, OAuthCallbackError)?.state;
    const outcome = new Problem(whyNotSignedIn(error, answer.get("error"), state), "sign-in");
    return { outcome, rkey: state?.split(" ")[1] };
  }
}

/** `state` is undefined if this browser knows nothing of the request that is being answered. */
function whyNotSignedIn(error: unknown, refusal: string | null, state: string | undefined): string {
  if (refusal === "access_denied") return "Sign-in was declined.";
  const described = describe(error, YOUR_SERVER);
  if (described) return `Sign-in did not finish. ${described}`;
  if (state === undefined) return "That sign-in took too long, or was already used.";
  return refusal ? refused(YOUR_SERVER, refusal) : "The sign-in could not be confirmed.";
}

function describe(error: unknown, server: string): string | undefined {
  const refusal = causeOf(error, OAuthResponseError);
  if (!refusal) return describeFault(error, server);
  return refused(server, refusal.errorDescription ?? refusal.error ?? String(refusal.status));
}

const refused = (server: string, why: string) =>
  `${server} refused the sign-in (${why.slice(0, 200)}).`;

/** Takes the tokens out of this browser, and only then tells their server, which may not answer. */
export async function dropTokens(did: string): Promise<void> {
  const oauth = await client();
  // The library's own `revoke` keeps the tokens until the server has answered.
  const store = oauth["sessionGetter"];
  const sub = did as Parameters<typeof store.getStored>[0];
  const session = await store.getStored(sub);
  if (!session) return;
  await store.delStored(sub);
  const { tokenSet, authMethod, dpopKey } = session;
  void oauth.serverFactory
    .fromIssuer(tokenSet.iss, authMethod, dpopKey)
    .then((server) => server.revoke(tokenSet.access_token))
    .catch(() => undefined);
}
