// A depth sheet as greys that an eye can tell apart. A browser keeps 8 of the
// PNG's 16 bits, which leaves it flat, so the file is decoded here.

const SIGNATURE_BYTES = 8;
/** A chunk's length and type, and its checksum. */
const CHUNK_HEAD = 8;
const CHUNK_TAIL = 4;
const IDAT = 0x49444154;
const FILTER_NONE = 0;
const FILTER_UP = 2;
/** Both ends must stand out from a black backdrop and from a white one. */
const DARKEST = 24;
const LIGHTEST = 224;

async function inflate(png: Blob, file: DataView): Promise<DataView> {
  const parts = [];
  for (let at = SIGNATURE_BYTES; at < file.byteLength;) {
    const start = at + CHUNK_HEAD;
    const end = start + file.getUint32(at);
    if (file.getUint32(at + 4) === IDAT) parts.push(png.slice(start, end));
    at = end + CHUNK_TAIL;
  }
  const stream = new Blob(parts)
    .stream()
    .pipeThrough(new DecompressionStream("deflate"));
  return new DataView(await new Response(stream).arrayBuffer());
}

/** False if a row has a filter that no release has used. */
function unfilter(rows: DataView, stride: number): boolean {
  for (let start = 0; start < rows.byteLength; start += stride) {
    const filter = rows.getUint8(start);
    if (filter !== FILTER_NONE && filter !== FILTER_UP) return false;
    if (filter === FILTER_NONE || start === 0) continue;
    for (let at = start + 1; at < start + stride; at++)
      rows.setUint8(at, rows.getUint8(at) + rows.getUint8(at - stride));
  }
  return true;
}

export class DepthSheet {
  private nearest = 0;
  private farthest = Infinity;

  private constructor(
    private readonly rows: DataView,
    private readonly width: number,
    private readonly height: number,
  ) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const level = this.level(x, y);
        if (level === 0) continue;
        this.nearest = Math.max(this.nearest, level);
        this.farthest = Math.min(this.farthest, level);
      }
    }
  }

  /** Takes what eyebake writes: 16-bit grey. */
  static async decode(png: Blob): Promise<DepthSheet> {
    const file = new DataView(await png.arrayBuffer());
    const [width, height] = [file.getUint32(16), file.getUint32(20)];
    const rows = await inflate(png, file);
    const stride = 1 + 2 * width;
    if (rows.byteLength !== stride * height || !unfilter(rows, stride))
      throw new Error("The depth sheet is not as eyebake wrote it.");
    return new DepthSheet(rows, width, height);
  }

  /** Fills `cell` from that corner on. Nearer is lighter, and none is black. */
  cut(cell: ImageData, left: number, top: number): ImageData {
    const gain =
      (LIGHTEST - DARKEST) / Math.max(1, this.nearest - this.farthest);
    for (let y = 0, at = 0; y < cell.height; y++) {
      for (let x = 0; x < cell.width; x++, at += 4) {
        const level = this.level(left + x, top + y);
        const grey = level > 0 ? DARKEST + gain * (level - this.farthest) : 0;
        cell.data.fill(grey, at, at + 3);
        cell.data[at + 3] = 255;
      }
    }
    return cell;
  }

  private level(x: number, y: number): number {
    if (x >= this.width || y >= this.height) return 0;
    return this.rows.getUint16(y * (1 + 2 * this.width) + 1 + 2 * x);
  }
}
