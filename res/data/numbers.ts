/** Reads the lists of numbers that src/output/page/numbers.c writes. */
import type { Reader } from "./streams";

/** Row `i` has `values[i & mask]`: the mask is 0 when all rows share one value, else -1. */
export interface Column {
  values: Uint16Array | Uint32Array | Float64Array;
  mask: number;
  most: number;
}

const RATIO_STEPS = 256;
const MANTISSA_BITS = 9;
const LARGEST_FORECAST = 2 ** 53;

export const ONES: Column = { values: Uint16Array.of(1), mask: 0, most: 1 };

/** Each has seven more bits of the numbers that have them. */
export type Planes = Uint8Array[];

export function readPlanes(reader: Reader): Planes {
  return Array.from({ length: reader.next() }, () => reader.take(reader.next()));
}

/** Fills `into` from the first plane's bytes, and from the `higher` numbers of the others. */
function mergePlane(bytes: Uint8Array, into: Float64Array, higherAt: number): void {
  // Whether a number goes on is a matter of chance, so this does without a branch.
  for (let i = 0, next = higherAt; i < bytes.length; i++) {
    const more = bytes[i] >> 7;
    into[i] = (bytes[i] & 0x7f) + more * 0x80 * into[next];
    next += more;
  }
}

let scratch = new Float64Array(0);

/** Valid until the next call. */
export function decodePlanes(planes: Planes, count: number): Float64Array {
  const size = planes.reduce((sum, plane) => sum + plane.length, 1) + (planes.length ? 0 : count);
  if (scratch.length < size) scratch = new Float64Array(2 * size);
  if (!planes.length) return scratch.fill(0, 0, count).subarray(0, count);
  let at = size - 1 - planes[planes.length - 1].length;
  scratch[size - 1] = 0;
  scratch.set(planes[planes.length - 1], at);
  for (const plane of planes.slice(0, -1).reverse()) {
    at -= plane.length;
    mergePlane(plane, scratch.subarray(at), plane.length);
  }
  return scratch.subarray(0, count);
}

export function unzigzag(number: number): number {
  if (number < 2 ** 31) return (number >> 1) ^ -(number & 1);
  const half = Math.floor(number / 2);
  return half - (number - 2 * half) * number;
}

/** Copies the numbers into the narrowest array that holds them. */
export function narrowest(numbers: Float64Array): Column {
  let most = 0;
  for (let i = 0, count = numbers.length; i < count; i++) if (numbers[i] > most) most = numbers[i];
  const Narrowest = most < 2 ** 16 ? Uint16Array : most < 2 ** 32 ? Uint32Array : Float64Array;
  const values = new Narrowest(numbers.length);
  values.set(numbers);
  return { values, mask: numbers.length === 1 ? 0 : -1, most };
}

/** A column as a multiple of another, and the errors of that. */
export interface Forecast {
  ratio: number;
  /** Values are multiples of this. It is 0 if they are rounded. */
  unit: number;
  errors: Planes;
}

export function readForecast(reader: Reader): Forecast {
  const [ratio, unit] = [reader.next() / RATIO_STEPS, reader.next()];
  return { ratio, unit, errors: readPlanes(reader) };
}

const POWERS = Float64Array.from({ length: 64 }, (_, bits) => 2 ** bits);

/** The value that lies so many steps of rounding from another. */
function stepsAway(value: number, steps: number): number {
  const width = value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
  const shift = Math.max(width - MANTISSA_BITS - 1, 0);
  const step = (shift << MANTISSA_BITS) + Math.floor(value / POWERS[shift] + 0.5) + steps;
  const newShift = Math.max(step >> MANTISSA_BITS, 1) - 1;
  return (step - (newShift << MANTISSA_BITS)) * POWERS[newShift];
}

/** Valid until the next call of this or of decodePlanes(). It has one number if all are equal. */
export function decodeForecast(
  { ratio, unit, errors }: Forecast,
  count: number,
  { values: bases, mask }: Omit<Column, "most">,
): Float64Array {
  const numbers = decodePlanes(errors, errors.length || (mask && ratio) ? count : 1);
  for (let i = 0, foretold = 0; i < numbers.length; i++) {
    if (mask || !i) foretold = Math.min(Math.floor(ratio * bases[i & mask]), LARGEST_FORECAST);
    if (unit) numbers[i] = (foretold + unzigzag(numbers[i])) * unit;
    else numbers[i] = numbers[i] ? stepsAway(foretold, unzigzag(numbers[i] - 1)) : foretold;
  }
  return numbers;
}
