// What surrounds every page: the top bar, the theme and the hash routes.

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

export function routeHref(...route: (string | number)[]): string {
  return `#/${route.map(encodeURIComponent).join("/")}`;
}

function currentRoute(): string[] {
  const parts = location.hash.slice(1).split("/").filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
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
  private readonly scrollOf = new Map<string, number>();
  private page: AbortController | undefined;

  /** `tools` go in the top bar. */
  constructor(
    private readonly router: Router,
    tools?: Child,
  ) {
    document.body.append(
      html(
        "header",
        {},
        html("a", { class: "brand", href: routeHref() }, logo(), "eyebake"),
        tools,
        themeButton(),
      ),
      this.main,
    );
    history.scrollRestoration = "manual";
    window.addEventListener("hashchange", ({ oldURL }) => {
      this.scrollOf.set(new URL(oldURL).hash, scrollY);
      void this.open();
    });
  }

  /** Shows the page of the address, or else `router`'s. */
  async open(router = this.router): Promise<void> {
    this.page?.abort();
    this.page = new AbortController();
    const lifetime = this.page.signal;
    let content: Child;
    try {
      content = await router(currentRoute(), lifetime);
    } catch (error) {
      content = notice("bad", messageOf(error));
    }
    if (lifetime.aborted) return;
    this.main.replaceChildren();
    patch(this.main, content);
    (this.main.querySelector<HTMLElement>("[autofocus]") ?? this.main).focus({
      preventScroll: true,
    });
    scrollTo(0, this.scrollOf.get(location.hash) ?? 0);
  }
}
