// A unit in the gallery. It holds its pictures only while it is in sight.

import { atEnd, div, html, onResize, patch } from "./dom";
import { Figure } from "./figure";
import { formatSummary, messageOf } from "./format";
import { Player } from "./player";
import type { Bake } from "./unit";
import { type Verdict, verdictChips } from "./verdict";
import { View } from "./view";
import { hint, prose } from "./widgets";

export interface GalleryEntry extends Verdict {
  /** Why the unit has no pictures; undefined if it has. */
  absence?: string;
  /** Changes when its pictures do. */
  revision?: string;
}

/** A card that scrolls past faster than this loads nothing. */
const SETTLE_MS = 80;

export class Card {
  readonly element: HTMLElement;
  private readonly art = html("canvas", { width: 0, height: 0 });
  private readonly eye = html("canvas", { width: 0, height: 0 });
  private readonly badge = html("span", { class: "chips" });
  private readonly details = hint();
  private inSight: AbortController | undefined;

  constructor(
    private readonly bake: Bake,
    public entry: GalleryEntry,
    href: string,
  ) {
    this.element = html(
      "a",
      { class: "card", href },
      div("pictures", this.art, this.eye),
      div("title", html("h3", {}, entry.name), this.badge),
      this.details,
    );
    this.describe();
  }

  update(entry: GalleryEntry): void {
    if (JSON.stringify(entry) === JSON.stringify(this.entry)) return;
    this.entry = entry;
    this.describe();
    this.setInSight(this.inSight !== undefined);
  }

  setInSight(inSight: boolean): void {
    this.inSight?.abort();
    this.inSight = inSight ? new AbortController() : undefined;
    this.art.width = this.eye.width = 0;
    const lifetime = this.inSight?.signal;
    if (!lifetime || this.entry.absence !== undefined) return;
    const timer = setTimeout(() => {
      this.load(lifetime).catch((error: unknown) =>
        patch(this.details, messageOf(error)),
      );
    }, SETTLE_MS);
    atEnd(lifetime, () => clearTimeout(timer));
  }

  private describe(): void {
    const { absence, error } = this.entry;
    this.element.classList.toggle("absent", absence !== undefined);
    patch(this.badge, verdictChips(this.entry));
    patch(this.details, prose(error ?? absence ?? ""));
  }

  private async load(lifetime: AbortSignal): Promise<void> {
    const unit = await this.bake.unit(this.entry.name);
    if (!unit || lifetime.aborted) return;
    if (this.entry.error === undefined)
      patch(this.details, formatSummary(unit));
    const [art, eye] = await Promise.all([
      Figure.load(this.bake, unit, "art"),
      Figure.load(this.bake, unit, "eye"),
    ]);
    this.art.hidden = !art;
    this.animate(new Player(unit), art, eye, lifetime);
  }

  // The unit turns while it is pointed at.
  private animate(
    player: Player,
    art: Figure | undefined,
    eye: Figure | undefined,
    lifetime: AbortSignal,
  ): void {
    const view = new View();
    const draw = () => {
      if (lifetime.aborted) return;
      const { stance, posesInView: poses } = player;
      view.paint([
        { canvas: this.art, figure: art, stance, poses },
        { canvas: this.eye, figure: eye, stance, poses },
      ]);
    };
    player.follow(draw);
    onResize(this.element, lifetime, draw);
    atEnd(lifetime, () => player.stop());
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    this.element.addEventListener("pointerenter", () => player.spin(true), {
      signal: lifetime,
    });
    this.element.addEventListener("pointerleave", () => player.spin(false), {
      signal: lifetime,
    });
  }
}
