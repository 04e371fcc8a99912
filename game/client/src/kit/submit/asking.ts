/** A game's requests, from the call to the answer. */

import { isJsonObject } from "../../verify/json.ts";
import type { Player, Posted } from "../public.d.ts";
import { KitError } from "./errors.ts";
import { type Attempt, recall, remember, unsettledSince } from "./memory.ts";
import { type Ask, CANCELLED, CLOSED, type Outcome, UNKNOWN } from "./protocol.ts";
import { recordFor, siteFor } from "./rules.ts";
import { Watch } from "./watch.ts";
import { isFramed, linkTo, openPopup, pageAddress, showPrompt } from "./windows.ts";

interface Waiting {
  attempt: Attempt;
  watch: Watch;
  answer: Promise<Player | Posted>;
  hidePrompt?: () => void;
}

export class Asker {
  private readonly waiting = new Map<string, Waiting>();
  private readonly instance: string;
  private resumed?: Promise<Player | Posted>;

  constructor(instance: URL) {
    // The pages move from `localhost` to the address that sign-in needs, and lose their referrer.
    this.instance = instance.origin.replace(/^http:\/\/localhost(?=:|$)/, "http://127.0.0.1");
    const { redirected } = recall();
    const page = (address = "") => address.split(/[?#]/)[0];
    if (redirected && page(redirected.ask.back) === page(location.href)) {
      this.resumed = this.wait(redirected, "returned").answer;
      this.resumed.catch(() => undefined); // the game need not ask
    }
  }

  /** Opens its window before any `await`, while the player's press still allows one. */
  async submit(given: unknown): Promise<Posted> {
    const record = recordFor(given, new Date().toISOString());
    const isWhole = isJsonObject(given) && "$type" in given;
    // `createdAt` is left out unless it is signed, so that an error's `record` counts as a retry.
    const subject = JSON.stringify({ ...record, createdAt: record.signatures && record.createdAt });
    const earlier = unsettledSince(subject);
    if (earlier && !isWhole) record.createdAt = earlier;
    recall().unsettled[subject] = record.createdAt;
    remember();
    return (await this.ask(subject, { site: record.site, record }, Boolean(earlier))) as Posted;
  }

  async identify(given: unknown): Promise<Player> {
    const site = siteFor(given);
    return this.ask(`identify ${site}`, { site }, false);
  }

  async resume(): Promise<Player | Posted | null> {
    const { resumed = null } = this;
    this.resumed = undefined;
    return resumed;
  }

  private ask(subject: string, ask: Omit<Ask, "id">, inDoubt: boolean): Promise<Player | Posted> {
    const earlier = this.waiting.get(subject);
    const waiting = earlier ?? this.wait({ ask: { id: newId(), ...ask }, subject, inDoubt });
    if (!earlier || earlier.watch.lostSight) this.show(waiting);
    else earlier.watch.popup?.focus();
    return waiting.answer;
  }

  private wait(attempt: Attempt, route: Watch["route"] = "opened"): Waiting {
    const watch = new Watch(this.instance, attempt.ask.id);
    watch.route = route;
    watch.onNews = () => waiting.hidePrompt?.();
    const answer = watch.outcome().then((outcome) => this.settle(waiting, outcome));
    const waiting: Waiting = { attempt, watch, answer };
    this.waiting.set(attempt.subject, waiting);
    return waiting;
  }

  private show(waiting: Waiting): void {
    const { attempt, watch } = waiting;
    const ask = { ...attempt.ask, back: undefined };
    const address = pageAddress(this.instance, ask);
    waiting.hidePrompt?.();
    watch.expect();
    watch.route = "opened";
    watch.popup = openPopup(address);
    if (watch.popup || this.redirect(attempt)) return;
    watch.route = "prompted";
    const action = ask.record ? "Post your score" : "Sign in";
    waiting.hidePrompt = showPrompt(address, action, () => {
      waiting.hidePrompt?.();
      void watch.withdraw(CANCELLED);
    });
  }

  /** Sends this tab to the confirm page, unless that would lose this call's answer or another's. */
  private redirect(attempt: Attempt): boolean {
    if (isFramed() || this.waiting.size > 1 || !location.protocol.startsWith("http")) return false;
    const ask = { ...attempt.ask, back: location.href };
    recall().redirected = { ...attempt, ask };
    if (!remember()) return false;
    linkTo(pageAddress(this.instance, ask), "_self").click();
    return true;
  }

  private settle({ attempt, hidePrompt }: Waiting, outcome: Outcome): Player | Posted {
    const { ask, subject, inDoubt } = attempt;
    hidePrompt?.();
    this.waiting.delete(subject);
    const memory = recall();
    if (memory.redirected?.ask.id === ask.id) delete memory.redirected;
    const unknown = "code" in outcome && (inDoubt || outcome.code === "unknown");
    if (!unknown) Reflect.deleteProperty(memory.unsettled, subject);
    remember();
    if ("result" in outcome) return outcome.result;
    // A broken rule would have stopped the earlier attempt too, so then nothing is in doubt.
    const isRefusal = outcome.code === "invalid" || outcome.code === "refused-origin";
    const { code, message } = !unknown || isRefusal ? outcome : ask.record ? UNKNOWN : CLOSED;
    throw new KitError(code, message, ask.record);
  }
}

function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
