// What a canvas shows, as numbers that a test can judge.

import type { Locator } from "playwright-core";

export interface Pixels {
  width: number;
  height: number;
  /** Red, green, blue and alpha. */
  data: Buffer;
}

export type Rgb = readonly [number, number, number];

export async function pixelsOf(canvas: Locator): Promise<Pixels> {
  const { base64, ...size } = await canvas.evaluate(
    async (source: HTMLCanvasElement) => {
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      const { width, height } = source;
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      if (!copy) throw new Error("There is no canvas.");
      copy.drawImage(source, 0, 0);
      const reader = new FileReader();
      reader.readAsDataURL(
        new Blob([copy.getImageData(0, 0, width, height).data]),
      );
      await new Promise((resolve) => (reader.onload = resolve));
      return { width, height, base64: (reader.result as string).split(",")[1] };
    },
  );
  return { ...size, data: Buffer.from(base64 ?? "", "base64") };
}

export interface Pixel {
  x: number;
  y: number;
  color: Rgb;
}

/** Those that are opaque, row by row. */
export function solid({ width, data }: Pixels): Pixel[] {
  const found: Pixel[] = [];
  for (let i = 0; 4 * i < data.length; i++) {
    const [r = 0, g = 0, b = 0, alpha] = data.subarray(4 * i, 4 * i + 4);
    if (alpha === 255)
      found.push({ x: i % width, y: Math.floor(i / width), color: [r, g, b] });
  }
  return found;
}

/** Those that differ visibly between two pictures, as the second has them. */
export function changed(before: Pixels, after: Pixels): Pixel[] {
  return solid(after).filter(({ x, y, color }) =>
    color.some(
      (level, channel) =>
        Math.abs(
          level - (before.data[4 * (y * before.width + x) + channel] ?? 0),
        ) > 24,
    ),
  );
}

export function extent(
  pixels: readonly Pixel[],
): Record<"left" | "right" | "top" | "bottom", number> {
  return pixels.reduce(
    ({ left, right, top, bottom }, { x, y }) => ({
      left: Math.min(left, x),
      right: Math.max(right, x + 1),
      top: Math.min(top, y),
      bottom: Math.max(bottom, y + 1),
    }),
    { left: Infinity, right: 0, top: Infinity, bottom: 0 },
  );
}

/** The share of them in which one channel is far above the others. */
export function dominated(
  pixels: readonly Pixel[],
  channel: 0 | 1 | 2,
): number {
  const leads = ({ color }: Pixel) =>
    color.every(
      (level, other) => other === channel || color[channel] > 1.4 * level,
    );
  return pixels.filter(leads).length / pixels.length;
}
