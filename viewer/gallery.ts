// A card for each unit. Only the cards in sight hold their pictures, so a
// roster of any length costs what one screenful does.

import { queryText, setQuery } from "./address";
import { Card, type GalleryEntry } from "./card";
import { atEnd, div, html } from "./dom";
import type { Bake } from "./unit";
import { needsLook, worstFirst } from "./verdict";
import { menu } from "./widgets";

const FILTERS = [
  ["", "all", () => true],
  ["flawed", "to look at", needsLook],
  ["warnings", "with warnings", (entry: GalleryEntry) => entry.warnings > 0],
  ["failed", "failed", (entry: GalleryEntry) => entry.error !== undefined],
] as const;

const ORDERS = [
  ["", "worst first"],
  ["name", "by name"],
] as const;

const names = new Intl.Collator(undefined, { numeric: true });

export class Gallery {
  readonly element: HTMLElement;
  private readonly grid = div("cards");
  private readonly noMatch = html(
    "p",
    { class: "hint", hidden: true },
    "No unit matches.",
  );
  private readonly choices = {
    find: queryText("find") ?? "",
    show: queryText("show") ?? "",
    order: queryText("order") ?? "",
  };
  private settled = true;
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
    const { choices } = this;
    const choose = (change: Partial<typeof choices>) => {
      setQuery(Object.assign(choices, change));
      this.arrange();
    };
    const search = html("input", {
      type: "search",
      placeholder: "Find a unit",
      "aria-label": "Find a unit",
      value: choices.find,
    });
    search.addEventListener("input", () => choose({ find: search.value }));
    this.element = html(
      "section",
      { class: "stack" },
      div(
        "toolbar",
        html("h2", {}, "Units"),
        menu(
          "Show",
          FILTERS.map(([value, text]) => [value, text]),
          choices.show,
          (show) => choose({ show }),
        ),
        menu("Order", ORDERS, choices.order, (order) => choose({ order })),
        search,
      ),
      this.grid,
      this.noMatch,
    );
    atEnd(lifetime, () => {
      this.observer.disconnect();
      for (const card of this.cards.values()) card.setInSight(false);
    });
  }

  /**
   * Cheap to repeat: only the cards whose entries changed are touched. Until
   * the entries are `settled`, cards do not move as their results come in.
   */
  show(entries: readonly GalleryEntry[], settled = true): void {
    this.settled = settled;
    for (const entry of entries)
      (this.cards.get(entry.name) ?? this.add(entry)).update(entry);
    this.arrange();
  }

  private add(entry: GalleryEntry): Card {
    const card = new Card(this.bake, entry, this.href(entry.name));
    this.cards.set(entry.name, card);
    this.cardOf.set(card.element, card);
    this.observer.observe(card.element);
    return card;
  }

  private arrange(): void {
    const { find, show, order } = this.choices;
    const wanted = find.trim().toLowerCase();
    const [, , passes] = FILTERS.find(([key]) => key === show) ?? FILTERS[0];
    const cards = [...this.cards.values()];
    if (order === "name")
      cards.sort((a, b) => names.compare(a.entry.name, b.entry.name));
    else if (this.settled) cards.sort((a, b) => worstFirst(a.entry, b.entry));
    let next = this.grid.firstElementChild;
    for (const { entry, element } of cards) {
      element.hidden =
        !passes(entry) || !entry.name.toLowerCase().includes(wanted);
      if (element === next) next = element.nextElementSibling;
      else this.grid.insertBefore(element, next);
    }
    this.noMatch.hidden = cards.some(({ element }) => !element.hidden);
  }
}
