/** The only part of races that is in a page's first load. */

import type { Site } from "../../../engine/catalog.ts";
import { onDemand } from "../../../engine/on-demand.ts";
import { asksForRace, practiceAddress, readPermalink } from "../../../play/permalink.ts";
import { el, setText } from "../../../shell/dom.ts";
import { notLoaded } from "../../../shell/missing-code.ts";
import type { Race, RaceListener } from "./race.ts";

const code = onDemand(() => import("./race.ts"));

/** Keeps a race on for as long as the address asks for one. */
export class Starter {
  /** Undefined until its code has come. */
  race: Race | undefined;
  private address: string | false = false;
  private panel: HTMLElement | undefined;

  constructor(
    private readonly site: Site,
    private readonly parent: HTMLElement,
    private readonly listener: RaceListener,
  ) {}

  readAddress(): void {
    const query = new URLSearchParams(location.search);
    const link = readPermalink(this.site, query);
    // Retry tidies the address, and must not send for the same ghost again.
    const address = asksForRace(query) && (link ? practiceAddress(link) : location.search);
    if (address === this.address) return;
    // The server begins a race's title with the time to beat.
    if (this.address) document.title = document.title.replace(/^Beat \S+ · /, "");
    this.address = address;
    this.race?.close();
    this.panel?.remove();
    this.race = this.panel = undefined;
    if (!address) return;

    const headline = el("p", { role: "status" }, "Looking for the ghost…");
    const panel = el("section", { class: "card race", "aria-label": "Race" }, headline);
    this.parent.append((this.panel = panel));
    code.load().then(
      ({ Race }) => {
        if (panel !== this.panel) return;
        this.race = new Race(this.site, query, { panel, headline }, this.listener);
        this.listener.arrived();
      },
      () => setText(headline, `${notLoaded("The race")} You can still play the board.`),
    );
  }
}
