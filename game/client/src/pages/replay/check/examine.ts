/**
 * Checks a score from its source. The server's answer is only ever compared with what is found:
 * even whose score it is comes from the page's address.
 */

import { isSite } from "../../../engine/catalog.ts";
import { DAILY_SITE } from "../../../engine/daily/calendar.ts";
import type { FullScore, SiteManifest } from "../../../network/api.ts";
import {
  documentUrl,
  fetchScore,
  hostOf,
  resolveHandle,
  resolvePds,
  type Services,
  Unanswered,
} from "../../../network/pds/published.ts";
import { scoreUri } from "../../../network/record.ts";
import type { JsonObject } from "../../../verify/json.ts";
import { readScore } from "../../../verify/score.ts";
import { respellBytes } from "../../../verify/spellings.ts";
import type { RecordVerdict } from "../../../verify/verdict.ts";
import { checkSignatures, witnessEntries } from "../../../verify/witness.ts";
import {
  boardDifferences,
  type Difference,
  excuseOf,
  recordDifferences,
  verdictDifferences,
} from "./differences.ts";
import {
  boardFinding,
  type Finding,
  type KeyLists,
  movesFinding,
  signatureFinding,
  type Step,
} from "./findings.ts";
import type { JudgeOrder } from "./judge.ts";
import { checkBySite } from "./other-sites.ts";

export interface Examiner {
  services: Services;
  /** What the server says of the score. It may give its verdict while the check is under way. */
  shown(): FullScore;
  /** Null if the server does not give them. */
  lists: Promise<KeyLists | null>;
  /** Null if the server does not give it. */
  manifest(site: string, game: string): Promise<SiteManifest | null>;
  hasWebCrypto: boolean;
  /** Rejects with `Unanswered`. */
  judge(order: JudgeOrder): Promise<RecordVerdict>;
  report(step: Step, finding: Finding): void;
}

export interface Result {
  /**
   * `alone` is a verdict with none of the server's to hold it against, and `unfinished` a check
   * that could not be completed, and found nothing wrong as far as it went.
   */
  kind: "agrees" | "differs" | "alone" | "unfinished";
  /** The browser's own, if it reached one. */
  verdict: RecordVerdict | null;
  differences: Difference[];
  notes: string[];
  /** The keys whose signatures counted. */
  witnesses: string[];
}

/** The handle is a side matter, for which the rest should not wait long. */
const HANDLE_MS = 4000;
const MAY_LAG = "A change made in the last few minutes may not have reached this server yet.";
const SERVERS_COPY =
  "The manifest is this server's copy. The command below takes your own, as --manifest FILE.";
const NO_ANSWER = "That says nothing against the score.";

/** `address` is the score's AT URI, as the visitor has it. */
export const examine = (address: string, examiner: Examiner) => new Check(examiner).run(address);

class Check {
  private step: Step = "owner";
  private readonly result: Result = {
    kind: "unfinished",
    verdict: null,
    differences: [],
    notes: [],
    witnesses: [],
  };

  constructor(private readonly examiner: Examiner) {}

  async run(address: string): Promise<Result> {
    const { result } = this;
    try {
      const [, , actor = "", , rkey = ""] = address.split("/");
      const did = await this.didOf(actor);
      const pds = await this.findOwner(did, rkey);
      const record = pds && (await this.fetchRecord(pds, did, rkey));
      if (record && !(await this.judgeBySite(record, did))) await this.judge(record, did);
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      this.examiner.report(this.step, ["unknown", error.message]);
      if (result.differences.length === 0) result.notes.push(`${error.message} ${NO_ANSWER}`);
    }
    return result.differences.length > 0 ? { ...result, kind: "differs" } : result;
  }

  private differ(what: string, server: string, browser: string): void {
    if (server !== browser) this.result.differences.push({ what, server, browser });
  }

  private async didOf(actor: string): Promise<string> {
    if (actor.startsWith("did:")) return actor;
    const did = await resolveHandle(actor, this.examiner.services);
    if (!did) throw new Unanswered("The handle in this page's address could not be resolved.");
    return did;
  }

  /** Returns the player's PDS, or null if there is no such player. */
  private async findOwner(did: string, rkey: string): Promise<string | null> {
    const { examiner } = this;
    const { services } = examiner;
    const score = examiner.shown();
    if (score.did === did) this.differ("Address", score.uri, scoreUri(did, rkey));
    else this.differ("Player", score.did, did);
    const source = hostOf(documentUrl(did, services));
    const [pds, holder] = await Promise.all([
      resolvePds(did, services),
      score.handle && resolveHandle(score.handle, services, HANDLE_MS).catch(() => null),
    ]);
    if (!pds) {
      this.differ("Player", did, "no such account");
      examiner.report("owner", ["failed", `${source} knows no ${did}.`]);
      return null;
    }
    const said = [`${source} says that ${did} keeps its records at ${hostOf(pds)}.`];
    if (score.handle) {
      const whose = holder === did ? "is theirs" : "is someone else's";
      said.push(`The handle ${holder ? whose : "could not be confirmed"}.`);
      if (holder) this.differ(`Owner of @${score.handle}`, did, holder);
    }
    const outcome = this.result.differences.length > 0 ? "failed" : "passed";
    examiner.report("owner", [outcome, said.join(" ")]);
    return pds;
  }

  private async fetchRecord(pds: string, did: string, rkey: string): Promise<JsonObject | null> {
    const { examiner, result } = this;
    this.step = "record";
    const published = await fetchScore(pds, did, rkey);
    if (!published) {
      this.differ("Record", "shows it", "found that it is deleted, or never was");
      result.notes.push(MAY_LAG);
      examiner.report("record", ["failed", `${hostOf(pds)} holds no such record.`]);
      return null;
    }
    const record = respellBytes(published.record);
    const differences = recordDifferences(examiner.shown(), { ...published, record });
    const isSame = differences.length === 0;
    result.differences.push(...differences);
    if (!isSame) result.notes.push(MAY_LAG);
    const said = `${hostOf(pds)} holds it, ${isSame ? "just" : "but not"} as this page shows it.`;
    examiner.report("record", [isSame ? "passed" : "failed", said]);
    return record;
  }

  /** False if the record is of no site that has a manifest. */
  private async judgeBySite(record: JsonObject, did: string): Promise<boolean> {
    const { examiner, result } = this;
    this.step = "board";
    const score = readScore(record);
    if (!score || isSite(score.site) || score.site === DAILY_SITE) return false;
    const rules = await examiner.manifest(score.site, score.game ?? "");
    if (!rules) throw new Unanswered("This server did not say whether the site has a manifest.");
    if (!rules.manifest) return false;
    const { verdict, findings } = await checkBySite(record, did, rules, examiner.hasWebCrypto);
    for (const [step, finding] of findings) examiner.report(step, finding);
    result.notes.push(SERVERS_COPY);
    if (verdict) this.compare(verdict, true);
    return true;
  }

  private async judge(record: JsonObject, did: string): Promise<void> {
    const { examiner, result } = this;
    this.step = "board";
    const isSigned = witnessEntries(record).length > 0;
    const lists = isSigned ? await examiner.lists : null;
    const listed = lists ? [...lists.own, ...lists.foreign] : [];
    const canCheck = examiner.hasWebCrypto || !isSigned;
    const signatures = canCheck ? await checkSignatures(record, did, new Set(listed)) : null;
    const sound = signatures?.flatMap(({ key, sound }) => (sound && key ? key : [])) ?? [];
    // With no list, calling the score witnessed is the server's way of saying that it trusts the key.
    const keys = lists ? listed : examiner.shown().trust === "witnessed" ? sound : [];

    const verdict = await examiner.judge({ record, did: canCheck ? did : null, keys });
    examiner.report("board", boardFinding(record, verdict));
    examiner.report("moves", movesFinding(record, verdict));
    examiner.report("signature", signatureFinding(signatures, lists));
    result.witnesses = sound.filter((key) => keys.includes(key));
    if (!lists && verdict.trust === "witnessed") {
      result.notes.push("That holds only if you trust the key that signed it.");
    }
    this.compare(verdict, canCheck);
  }

  private compare(verdict: RecordVerdict, signaturesChecked: boolean): void {
    const { result } = this;
    const score = this.examiner.shown();
    result.differences.push(...boardDifferences(score, verdict));
    const isPure = verdict.guesses === 0;
    const lacksOnlyWitness =
      isPure &&
      score.site !== DAILY_SITE &&
      (!verdict.reason || verdict.reason === "needs-witness");
    if (!signaturesChecked && lacksOnlyWitness && score.trust === "witnessed") {
      result.notes.push("The moves are sound, but whether it is witnessed cannot be told here.");
      return;
    }
    result.verdict = verdict;
    const excuse = excuseOf(score, verdict);
    result.kind = excuse ? "alone" : "agrees";
    if (excuse) result.notes.push(excuse);
    else result.differences.push(...verdictDifferences(score, verdict, signaturesChecked));
  }
}
