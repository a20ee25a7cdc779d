// The computed payloads of a scene, by key. `scene/packing.py` packs their arrays.

const BREAK = 65535;

export async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  // Not from a Blob, which would travel to the browser's main process and back.
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  const whole = new Response(readable).arrayBuffer();
  await Promise.all([whole, writer.write(bytes), writer.close()]);
  return new Uint8Array(await whole);
}

function values(planes) {
  const n = planes.length / 3;
  const bits = new Uint32Array(n);
  for (let i = 0; i < n; i++) {
    bits[i] = (planes[i] << 8) | (planes[n + i] << 16) | (planes[2 * n + i] << 24);
  }
  return new Float32Array(bits.buffer);
}

// x, y, x, y, … in the data's units, with NaN for a break.
function positions(planes, /** @type {Py.PackedPositions} */ { extent, steps }) {
  const n = planes.length / 2;
  const coordinates = new Float64Array(n);
  const sums = new Uint16Array(2);
  for (let i = 0; i < n; i++) {
    const axis = i % 2;
    sums[axis] += planes[i] | (planes[n + i] << 8);
    const low = extent[2 * axis];
    const span = extent[2 * axis + 1] - low;
    coordinates[i] = sums[axis] === BREAK ? Number.NaN : low + (span * sums[axis]) / steps;
  }
  return coordinates;
}

async function unpack(holder) {
  const isNested = (name) => holder[name] && typeof holder[name] === "object";
  const unpackOne = async (name) => {
    const /** @type {Py.PackedValues | Py.PackedPositions} */ item = holder[name];
    if (typeof item.packed !== "string") return unpack(item);
    const planes = await inflate(item.data);
    holder[name] = item.packed === "values" ? values(planes) : positions(planes, item);
  };
  await Promise.all(Object.keys(holder).filter(isNested).map(unpackOne));
}

export class Payloads {
  #payloads = new Map();

  async add(packed) {
    const payloads = structuredClone(packed);
    await unpack(payloads);
    for (const [key, payload] of Object.entries(payloads)) this.#payloads.set(key, payload);
  }

  has(key) {
    return this.#payloads.has(key);
  }

  keys() {
    return [...this.#payloads.keys()];
  }

  /** @type {<T>(source: Source<T>, step?: number) => (AllOf<T> & Py.Failure) | undefined} */
  at(source, step = 0) {
    return this.#payloads.get(Array.isArray(source) ? source[step] : source);
  }

  keep(wanted, spare) {
    const needed = new Set(wanted);
    const others = this.keys().filter((key) => !needed.has(key));
    for (const key of others.slice(0, -spare)) this.#payloads.delete(key);
  }
}
