/** Reads the varints and length-prefixed streams of a binary part. */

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

  take(size: number): Uint8Array {
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
}

export function streamsOf(part: Uint8Array): Reader[] {
  const streams: Reader[] = [];
  for (const reader = new Reader(part); !reader.isDone; )
    streams.push(new Reader(reader.take(reader.next())));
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
