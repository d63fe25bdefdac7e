// Drags, pinches and the wheel, by mouse, pen or fingers. All in CSS pixels.

import type { Point } from "./unit";

export interface Gestures {
  /** `shifted` is a drag with Shift, another button or two fingers. */
  drag(right: number, down: number, shifted: boolean): void;
  /** About a point of the window. If it returns false, the page may scroll. */
  zoom?(factor: number, at: Point): boolean;
}

const WHEEL_PIXELS_TO_DOUBLE = 300;
/** A trackpad's pinch arrives as a wheel with Ctrl, in far smaller steps. */
const PINCH_GAIN = 4;

function spread(pointers: Iterable<Point>): { centre: Point; size: number } {
  const [a = [0, 0], b = a] = pointers;
  return {
    centre: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2],
    size: Math.hypot(a[0] - b[0], a[1] - b[1]),
  };
}

export function onGestures(element: HTMLElement, gestures: Gestures): void {
  const pointers = new Map<number, Point>();
  element.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    // The middle button would start the browser's own scrolling.
    if (event.button === 1) event.preventDefault();
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = spread(pointers.values());
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    const { centre, size } = spread(pointers.values());
    if (size > 0 && before.size > 0)
      gestures.zoom?.(size / before.size, centre);
    gestures.drag(
      centre[0] - before.centre[0],
      centre[1] - before.centre[1],
      event.shiftKey || event.buttons > 1 || pointers.size > 1,
    );
  });
  for (const end of ["pointerup", "pointercancel"] as const)
    element.addEventListener(end, (event) => pointers.delete(event.pointerId));
  element.addEventListener(
    "wheel",
    (event) => {
      const pixels = event.deltaY * (event.ctrlKey ? PINCH_GAIN : 1);
      const factor = 2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE);
      const taken = gestures.zoom?.(factor, [event.clientX, event.clientY]);
      if (taken) event.preventDefault();
    },
    { passive: false },
  );
}
