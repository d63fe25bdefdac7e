// Small pieces that every page uses. viewer.css gives them their looks.

import { type Attributes, type Child, div, html, svg } from "./dom";
import { formatNumber } from "./format";

/** What a colour means. Each is a CSS class. */
export type Tone = "good" | "busy" | "warn" | "bad" | "accent" | "plain";

export function chip(text: string, tone: Tone = "plain"): HTMLElement {
  return html("span", { class: `chip ${tone}` }, text);
}

export function notice(tone: Tone, ...content: Child[]): HTMLElement {
  return html("p", { class: `notice ${tone}` }, content);
}

/** A message of eyebake's, which has its keys and commands between backticks. */
export function prose(text: string): Child {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? html("code", {}, part) : part || false));
}

export function hint(...content: Child[]): HTMLElement {
  return html("p", { class: "hint" }, content);
}

export function panel(title: string, ...content: Child[]): HTMLElement {
  return html("section", { class: "panel" }, html("h2", {}, title), content);
}

/** A page's title, with the way back above it and a line of facts below. */
export function heading(
  title: Child,
  details: Child,
  trail?: Child,
): HTMLElement {
  return div(
    "heading",
    trail !== undefined && html("nav", { "aria-label": "Back" }, trail),
    html("h1", {}, title),
    hint(details),
  );
}

export function link(href: string, ...content: Child[]): HTMLElement {
  return html("a", { href }, content);
}

export function button(
  content: Child,
  onClick: () => void,
  attributes: Attributes = {},
): HTMLElement {
  const element = html("button", attributes, content);
  element.addEventListener("click", onClick);
  return element;
}

/** A value that is its own text, or a value and its text. */
export type Choice = string | readonly [value: string, text: string];

let menus = 0;

export function menu(
  label: string,
  choices: readonly Choice[],
  chosen: string,
  choose: (value: string) => void,
): HTMLElement {
  const id = `menu${++menus}`;
  const options = choices.map((choice) => {
    const [value, text] =
      typeof choice === "string" ? [choice, choice] : choice;
    return html("option", { value, selected: value === chosen }, text);
  });
  const select = html("select", { id }, options);
  select.addEventListener("change", () => choose(select.value));
  return html(
    "span",
    { class: "menu" },
    html("label", { for: id }, label),
    select,
  );
}

/** One large figure. */
export function tile(
  label: string,
  value: string,
  tone: Tone = "plain",
  below?: Child,
): HTMLElement {
  return div(
    `tile ${tone}`,
    html("span", {}, label),
    html("strong", {}, value),
    below,
  );
}

/** A count that takes on `tone` once it is above zero. */
export function alarm(
  label: string,
  count: number,
  tone: Tone,
  below?: Child,
): HTMLElement {
  return count > 0
    ? tile(label, formatNumber(count), tone, below)
    : tile(label, "0");
}

/** A bar of shares of one whole, laid end to end. */
export function bar(
  label: string,
  shares: readonly (readonly [number, Tone])[],
): SVGElement {
  let start = 0;
  const parts = shares.map(([share, tone]) => {
    const width = Number.isFinite(share) ? 100 * Math.max(0, share) : 0;
    const part = svg("rect", {
      class: tone,
      x: `${start}%`,
      width: `${width}%`,
      height: "100%",
    });
    start += width;
    return part;
  });
  return svg(
    "svg",
    { class: "bar", role: "img", "aria-label": label },
    svg("title", {}, label),
    parts,
  );
}

export function facts(
  rows: readonly (readonly [string, string])[],
): HTMLElement {
  return html(
    "dl",
    { class: "facts" },
    rows.map(([term, value]) =>
      html("div", {}, html("dt", {}, term), html("dd", {}, value)),
    ),
  );
}
