// Builds and updates elements. Strings become text nodes, never markup.

export type Child = Node | string | false | undefined | readonly Child[];
export type Attributes = Record<string, string | number | boolean | undefined>;

function flatten(child: Child): (Node | string)[] {
  if (child === false || child === undefined) return [];
  if (typeof child === "string" || child instanceof Node) return [child];
  return child.flatMap(flatten);
}

function fill<T extends Element>(
  element: T,
  attributes: Attributes,
  children: Child,
): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...flatten(children));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function div(classes: string, ...children: Child[]): HTMLElement {
  return html("div", { class: classes }, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(element, attributes, children);
}

export function context2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

function identity(node: Node): string {
  const key = node instanceof Element ? node.getAttribute("data-key") : null;
  return `${node.nodeName} ${key ?? ""}`;
}

function patchNode(old: Node, fresh: Node): void {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patch(old, [...fresh.childNodes]);
}

/**
 * Makes `parent` hold the like of `children`, and keeps the nodes that it can,
 * so that focus and selection outlive an update. Siblings that come and go
 * need a `data-key`. Listeners on `children` are not carried over.
 */
export function patch(parent: Element, ...children: Child[]): void {
  const fresh = flatten(children).map((child) =>
    typeof child === "string" ? new Text(child) : child,
  );
  const wanted = new Set(fresh.map(identity));
  for (const old of [...parent.childNodes]) {
    if (!wanted.has(identity(old))) old.remove();
  }
  fresh.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (old && identity(old) === identity(node)) patchNode(old, node);
    else parent.insertBefore(node, old ?? null);
  });
  while (parent.childNodes.length > fresh.length) parent.lastChild?.remove();
}

/** Calls `action` once `lifetime` is over, which it may be already. */
export function atEnd(lifetime: AbortSignal, action: () => void): void {
  if (lifetime.aborted) action();
  else lifetime.addEventListener("abort", action);
}

/** Calls `action` when `element` is first laid out, and at each new size. */
export function onResize(
  element: Element,
  lifetime: AbortSignal,
  action: () => void,
): void {
  const observer = new ResizeObserver(action);
  observer.observe(element);
  atEnd(lifetime, () => observer.disconnect());
}

/** Runs the action named by a key's `event.key`, and leaves shortcuts alone. */
export function onKeys(
  element: HTMLElement,
  actions: Record<string, (shift: boolean) => void>,
): void {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action(event.shiftKey);
  });
}
