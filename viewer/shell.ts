// What surrounds every page: the top bar, the theme and the hash routes.

import { currentRoute, rememberHash, routeHref } from "./address";
import { type Child, html, patch, svg } from "./dom";
import { messageOf } from "./format";
import { Setting } from "./setting";
import { button, notice } from "./widgets";

/** Builds the page at a route. `lifetime` ends when the reader leaves it. */
export type Router = (
  route: readonly string[],
  lifetime: AbortSignal,
) => Child | Promise<Child>;

const THEME_KEY = "eyebake.theme";

let title = document.title;
let alert: string | undefined;

export function setTitle(text: string): void {
  title = text;
  document.title = alert ?? title;
}

/** Stands in for the tab's title, until it is set to undefined. */
export function setTitleAlert(text: string | undefined): void {
  alert = text;
  setTitle(title);
}

/** How far down the reader left the page at an address, in this tab. */
function scrollAt(address: string): Setting {
  const { pathname, hash } = new URL(address);
  const key = `eyebake.scroll ${pathname}${hash || "#/"}`;
  return new Setting(key, "sessionStorage");
}

// Follows the system's theme until the reader picks the other one.
function themeButton(): HTMLElement {
  const chosen = new Setting(THEME_KEY);
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
  const otherTheme = () =>
    (chosen.get() ?? systemTheme()) === "dark" ? "light" : "dark";
  const swap = () => {
    chosen.set(otherTheme() === systemTheme() ? undefined : otherTheme());
    apply();
  };
  const element = button("", swap, { class: "quiet" });
  const apply = () => {
    document.documentElement.dataset.theme = chosen.get() ?? systemTheme();
    element.textContent =
      otherTheme() === "dark" ? "Dark theme" : "Light theme";
  };
  systemIsDark.addEventListener("change", apply);
  chosen.onChange(apply);
  apply();
  return element;
}

function logo(): SVGElement {
  return svg(
    "svg",
    { viewBox: "0 0 32 32", "aria-hidden": "true" },
    svg("path", {
      d: "M2 16Q16 1 30 16Q16 31 2 16Z",
      fill: "none",
      "stroke-width": 2.5,
      "stroke-linejoin": "round",
    }),
    svg("path", {
      d: "M16 10.5l5 2.7v5.6l-5 2.7l-5-2.7v-5.6z",
      stroke: "none",
    }),
  );
}

export class Shell {
  private readonly main = html("main", { tabindex: -1 });
  private page: AbortController | undefined;

  /** `tools` go in the top bar, and `banner` below it. */
  constructor(
    private readonly router: Router,
    tools?: Child,
    banner?: HTMLElement,
  ) {
    document.body.append(
      html(
        "header",
        {},
        html("a", { class: "brand", href: routeHref() }, logo(), "eyebake"),
        tools,
        themeButton(),
      ),
      banner ?? "",
      this.main,
    );
    history.scrollRestoration = "manual";
    window.addEventListener("hashchange", ({ oldURL }) => {
      scrollAt(oldURL).set(String(scrollY));
      rememberHash(new URL(oldURL).hash);
      void this.open();
    });
    window.addEventListener("pagehide", () =>
      scrollAt(location.href).set(String(scrollY)),
    );
  }

  /** Builds the page anew, and stays where the reader has scrolled to. */
  refresh(): void {
    scrollAt(location.href).set(String(scrollY));
    void this.open();
  }

  /** Takes the page away at once. */
  clear(): void {
    this.main.replaceChildren();
  }

  /** Shows the page of the address. */
  async open(): Promise<void> {
    this.page?.abort();
    this.page = new AbortController();
    const lifetime = this.page.signal;
    let content: Child;
    try {
      content = await this.router(currentRoute(), lifetime);
    } catch (error) {
      content = notice("bad", messageOf(error));
    }
    if (lifetime.aborted) return;
    this.clear();
    patch(this.main, content);
    (this.main.querySelector<HTMLElement>("[autofocus]") ?? this.main).focus({
      preventScroll: true,
    });
    scrollTo(0, Number(scrollAt(location.href).get() ?? 0));
  }
}
