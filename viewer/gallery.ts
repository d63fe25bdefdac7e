// A card for each unit. Only the cards in sight hold their pictures, so a
// roster of any length costs what one screenful does.

import { atEnd, div, html, onResize, patch } from "./dom";
import { Figure } from "./figure";
import { verdict } from "./findings";
import { messageOf } from "./format";
import { commonExtent, paint } from "./paint";
import { Player } from "./player";
import type { Bake } from "./unit";
import { summary } from "./unit_page";
import { chip, hint } from "./widgets";

export interface GalleryEntry {
  name: string;
  /** Why the unit cannot be opened; undefined if it can. */
  absence?: string;
}

/** A card that scrolls past faster than this loads nothing. */
const SETTLE_MS = 80;

class Card {
  readonly element: HTMLElement;
  /** The unit that rides on this one, once that is known. */
  turret: string | undefined;
  private readonly art = html("canvas", { width: 0, height: 0 });
  private readonly eye = html("canvas", { width: 0, height: 0 });
  private readonly badge = html("span");
  private readonly details = hint();
  private absence: string | undefined;
  private inSight: AbortController | undefined;

  constructor(
    private readonly bake: Bake,
    readonly name: string,
    private readonly href: string,
  ) {
    this.element = html(
      "a",
      { class: "card", href },
      div("pictures", this.art, this.eye),
      div("title", html("h3", {}, name), this.badge),
      this.details,
    );
  }

  /** Returns whether that is news. */
  setAbsence(absence: string | undefined): boolean {
    if (absence === this.absence) return false;
    this.absence = absence;
    if (absence === undefined) this.element.setAttribute("href", this.href);
    else this.element.removeAttribute("href");
    patch(this.details, absence);
    patch(this.badge);
    this.reload();
    return true;
  }

  setInSight(inSight: boolean): void {
    this.inSight?.abort();
    this.inSight = inSight ? new AbortController() : undefined;
    this.art.width = this.eye.width = 0;
    const lifetime = this.inSight?.signal;
    if (!lifetime || this.absence !== undefined) return;
    const timer = setTimeout(() => {
      this.load(lifetime).catch((error: unknown) =>
        patch(this.details, messageOf(error)),
      );
    }, SETTLE_MS);
    atEnd(lifetime, () => clearTimeout(timer));
  }

  reload(): void {
    this.setInSight(this.inSight !== undefined);
  }

  private async load(lifetime: AbortSignal): Promise<void> {
    const unit = await this.bake.unit(this.name);
    if (!unit) return;
    this.turret = unit.turret?.unit;
    const worst = verdict(unit);
    patch(this.badge, worst && chip(worst.text, worst.tone));
    patch(this.details, summary(unit));
    const [art, eye] = await Promise.all([
      Figure.load(this.bake, unit, "art"),
      Figure.load(this.bake, unit, "eye"),
    ]);
    if (lifetime.aborted) return;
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
    const extent = commonExtent([art, eye]);
    const draw = () => {
      if (lifetime.aborted) return;
      paint(this.art, art, player.stance, extent);
      paint(this.eye, eye, player.stance, extent);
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

export class Gallery {
  readonly element: HTMLElement;
  private readonly grid = div("cards");
  private readonly search = html("input", {
    type: "search",
    placeholder: "Find a unit",
    "aria-label": "Find a unit",
  });
  private readonly noMatch = html(
    "p",
    { class: "hint", hidden: true },
    "No unit has that in its name.",
  );
  private readonly cards = new Map<string, Card>();
  private readonly cardOf = new WeakMap<Element, Card>();
  private readonly observer = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes)
        this.cardOf.get(target)?.setInSight(isIntersecting);
    },
    { rootMargin: "200px" },
  );

  constructor(
    private readonly bake: Bake,
    private readonly href: (name: string) => string,
    lifetime: AbortSignal,
  ) {
    this.element = html(
      "section",
      { class: "stack" },
      div("title", html("h2", {}, "Units"), this.search),
      this.grid,
      this.noMatch,
    );
    this.search.addEventListener("input", () => this.filter());
    atEnd(lifetime, () => {
      this.observer.disconnect();
      for (const card of this.cards.values()) card.setInSight(false);
    });
  }

  /** Cheap to repeat: only the cards whose entries changed are touched. */
  show(entries: readonly GalleryEntry[]): void {
    const changed = new Set<string | undefined>();
    for (const { name, absence } of entries) {
      const card = this.cards.get(name) ?? this.add(name);
      if (card.setAbsence(absence)) changed.add(name);
    }
    // A turret may be finished after its hull.
    for (const card of this.cards.values()) {
      if (changed.has(card.turret)) card.reload();
    }
  }

  private add(name: string): Card {
    const card = new Card(this.bake, name, this.href(name));
    this.cards.set(name, card);
    this.cardOf.set(card.element, card);
    this.grid.append(card.element);
    this.observer.observe(card.element);
    return card;
  }

  private filter(): void {
    const wanted = this.search.value.trim().toLowerCase();
    const cards = [...this.cards.values()];
    for (const { name, element } of cards)
      element.hidden = !name.toLowerCase().includes(wanted);
    this.noMatch.hidden = cards.some(({ element }) => !element.hidden);
  }
}
