/** Reads the varints and length-prefixed streams of a binary part. */

let scratch = new Float64Array(0);

export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  /** Exact up to 2^53. The ninth byte has no continuation bit. */
  next(): number {
    const bytes = this.bytes;
    let byte = bytes[this.at++];
    if (byte < 0x80) return byte;
    let value = byte & 0x7f;
    for (let scale = 0x80; ; scale *= 0x80) {
      byte = bytes[this.at++];
      if (!(byte >= 0x80) || scale === 2 ** 56) return value + byte * scale;
      value += (byte & 0x7f) * scale;
    }
  }

  /** The next `count` numbers, several times faster. Valid until the next call on any reader. */
  nextMany(count: number): Float64Array {
    if (scratch.length < count) scratch = new Float64Array(count);
    const [bytes, numbers] = [this.bytes, scratch];
    let at = this.at;
    for (let i = 0; i < count; i++) {
      // Lengths vary at random, so up to three bytes are read without a branch.
      const low = bytes[at];
      const middle = at + 1 < bytes.length ? bytes[at + 1] & -(low >> 7) : 0;
      const high = at + 2 < bytes.length ? bytes[at + 2] & -(middle >> 7) : 0;
      if (high < 0x80) {
        numbers[i] = (low & 0x7f) | ((middle & 0x7f) << 7) | (high << 14);
        at += 1 + (low >> 7) + (middle >> 7);
      } else {
        this.at = at;
        numbers[i] = this.next();
        at = this.at;
      }
    }
    this.at = at;
    return numbers.subarray(0, count);
  }
}

export function streamsOf(part: Uint8Array): Reader[] {
  const streams: Reader[] = [];
  for (const reader = new Reader(part); !reader.isDone; ) {
    const size = reader.next();
    streams.push(new Reader(part.subarray(reader.at, reader.at + size)));
    reader.at += size;
  }
  return streams;
}

/** Turns every `step`th number from `first` on into a running total. */
export function accumulate(numbers: Float64Array, first = 0, step = 1): Float64Array {
  for (let at = first, total = 0; at < numbers.length; at += step) {
    total += numbers[at];
    numbers[at] = total;
  }
  return numbers;
}
