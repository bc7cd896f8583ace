/** From the text of a page's parts to their bytes. */
import { type Manifest, PAYLOAD_VERSION } from "./manifest";

/** Gives a part as the page holds it, in base 64. */
export type PartSource = (index: number) => Promise<string>;

/** The file is not as it was written. */
export class DamageError extends Error {}

const MANIFEST_PART = 0;
export const SYMBOLS_PART = 1;
export const LABELS_PART = 2;

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  let binary: string;
  try {
    binary = atob(text);
  } catch {
    throw new DamageError("some of its data is not base 64");
  }
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** gzip's own checksum makes this fail on any change to the part. */
export async function inflate(source: PartSource, index: number): Promise<Uint8Array> {
  const packed = decodeBase64(await source(index));
  const { readable, writable } = new DecompressionStream("gzip");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];
  const read = async () => {
    const pieces: Uint8Array[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read())
      pieces.push(next.value);
    return pieces;
  };
  const [pieces] = await Promise.all([read(), writer.write(packed), writer.close()]).catch(() => {
    throw new DamageError(`part ${index} of its data fails its checksum`);
  });
  const plain = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  for (let i = 0, at = 0; i < pieces.length; at += pieces[i++].length) plain.set(pieces[i], at);
  return plain;
}

export async function readManifest(source: PartSource): Promise<Manifest> {
  const manifest: Manifest = JSON.parse(
    new TextDecoder().decode(await inflate(source, MANIFEST_PART)),
  );
  if (manifest.version !== PAYLOAD_VERSION)
    throw new DamageError(`its data has version ${manifest.version}, not ${PAYLOAD_VERSION}`);
  return manifest;
}
