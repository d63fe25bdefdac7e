// What a walker asks for, by keyboard, mouse or touch.

import { atEnd, div } from "../dom";
import { onGestures } from "../gestures";
import { clamp } from "../headings";

/** Rates from −1 to 1, but for `lookRight`, `lookUp` and `stride`, which add up. */
export interface Intent {
  forward: number;
  right: number;
  up: number;
  turnRight: number;
  running: boolean;
  /** In radians. */
  lookRight: number;
  lookUp: number;
  /** In metres, from the wheel or a pinch. */
  stride: number;
}

const RADIANS_PER_PIXEL = 0.004;
const METRES_PER_DOUBLING = 6;
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;

/** By `event.code`, so that they lie alike on every keyboard. */
const KEYS = {
  forward: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA"],
  right: ["KeyD"],
  turnLeft: ["ArrowLeft"],
  turnRight: ["ArrowRight"],
  up: ["KeyE", "PageUp"],
  down: ["KeyQ", "PageDown"],
  run: ["ShiftLeft", "ShiftRight"],
};

export class WalkInput {
  /** The thumb stick. */
  readonly stick = div("stick", div("knob"));
  private readonly held = new Set<string>();
  /** Since the last `take`, so that a tap between two slow frames counts. */
  private readonly tapped = new Set<string>();
  private tilt = { right: 0, forward: 0 };
  private sums = { lookRight: 0, lookUp: 0, stride: 0 };

  constructor(canvas: HTMLCanvasElement, lifetime: AbortSignal) {
    this.listenToKeys(canvas);
    this.listenToPointer(canvas, lifetime);
    this.listenToStick();
  }

  /** What has been asked since the last call; undefined if nothing has. */
  take(): Intent | undefined {
    const down = (codes: readonly string[]) =>
      Number(
        codes.some((code) => this.held.has(code) || this.tapped.has(code)),
      );
    const { tilt } = this;
    const rates = {
      forward: down(KEYS.forward) - down(KEYS.back) + tilt.forward,
      right: down(KEYS.right) - down(KEYS.left) + tilt.right,
      up: down(KEYS.up) - down(KEYS.down),
      turnRight: down(KEYS.turnRight) - down(KEYS.turnLeft),
      ...this.sums,
    };
    const running =
      down(KEYS.run) > 0 || Math.hypot(tilt.right, tilt.forward) > 0.99;
    this.tapped.clear();
    this.sums = { lookRight: 0, lookUp: 0, stride: 0 };
    return Object.values(rates).some(Boolean)
      ? { ...rates, running }
      : undefined;
  }

  private look(right: number, down: number): void {
    this.sums.lookRight += right * RADIANS_PER_PIXEL;
    this.sums.lookUp -= down * RADIANS_PER_PIXEL;
  }

  private listenToKeys(canvas: HTMLCanvasElement): void {
    const known = Object.values(KEYS).flat();
    canvas.addEventListener("keydown", (event) => {
      if (
        !known.includes(event.code) ||
        event.altKey ||
        event.ctrlKey ||
        event.metaKey
      )
        return;
      event.preventDefault();
      this.held.add(event.code);
      this.tapped.add(event.code);
    });
    canvas.addEventListener("keyup", ({ code }) => this.held.delete(code));
    canvas.addEventListener("blur", () => this.held.clear());
  }

  private listenToPointer(
    canvas: HTMLCanvasElement,
    lifetime: AbortSignal,
  ): void {
    const locked = () => document.pointerLockElement === canvas;
    let dragged = 0;
    onGestures(canvas, {
      drag: (right, down) => {
        dragged += Math.hypot(right, down);
        if (!locked()) this.look(right, down);
      },
      zoom: (factor) => {
        this.sums.stride += METRES_PER_DOUBLING * Math.log2(factor);
        return true;
      },
    });
    canvas.addEventListener("pointerdown", () => {
      dragged = 0;
      canvas.focus({ preventScroll: true });
    });
    canvas.addEventListener("pointerup", ({ pointerType }) => {
      if (pointerType !== "mouse" || dragged > CLICK_PIXELS) return;
      if (locked()) document.exitPointerLock();
      // Where the browser refuses, dragging still works.
      else Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
    });
    canvas.addEventListener("mousemove", ({ movementX, movementY }) => {
      if (locked()) this.look(movementX / 2, movementY / 2);
    });
    atEnd(lifetime, () => locked() && document.exitPointerLock());
  }

  private listenToStick(): void {
    const { stick } = this;
    const lean = (right: number, forward: number) => {
      const length = Math.max(1, Math.hypot(right, forward));
      this.tilt = { right: right / length, forward: forward / length };
      stick.style.setProperty("--right", String(this.tilt.right));
      stick.style.setProperty("--down", String(-this.tilt.forward));
    };
    const follow = (event: PointerEvent) => {
      if (!stick.hasPointerCapture(event.pointerId)) return;
      const { left, top, width } = stick.getBoundingClientRect();
      const share = (pixels: number) => clamp((2 * pixels) / width - 1, -2, 2);
      lean(share(event.clientX - left), -share(event.clientY - top));
    };
    stick.addEventListener("pointerdown", (event) => {
      // The canvas keeps the focus, and with it the keys.
      event.preventDefault();
      stick.setPointerCapture(event.pointerId);
      follow(event);
    });
    stick.addEventListener("pointermove", follow);
    stick.addEventListener("lostpointercapture", () => lean(0, 0));
  }
}
