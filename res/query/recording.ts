/** A page's payload. Each profile is decoded when it is first shown, rows before stacks. */
import { type BlockInfo, type Manifest, PAYLOAD_VERSION, type ProfileInfo } from "../data/manifest";
import { Block } from "../data/rows";
import { decodeSymbols, Symbols } from "../data/symbols";
import { decodeStacks, type StackTree, TreeBuilder } from "../tree/stack_tree";

/** Gives a part as the page holds it, less the base 64. */
export type PartSource = (index: number) => Promise<Uint8Array<ArrayBuffer>>;

/** The file is not as it was written. */
export class DamageError extends Error {}

export interface Profile {
  info: ProfileInfo;
  blocks: Block[];
  /** In a preview, `blocks` know only time, to this grain, and these know only stacks. */
  preview?: { grain: number; byStack: Block[] };
  /** Missing until loadStacks() is done. */
  tree?: StackTree;
}

const SYMBOLS_PART = 1;

/** gzip's own checksum makes this fail on any change to the part. */
async function inflate(source: PartSource, index: number): Promise<Uint8Array> {
  const packed = await source(index);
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

export class Recording {
  symbols = new Symbols();
  private readonly jobs = new Map<string, Promise<unknown>>();

  private constructor(
    readonly manifest: Manifest,
    private readonly source: PartSource,
  ) {}

  static async open(source: PartSource): Promise<Recording> {
    const manifest: Manifest = JSON.parse(new TextDecoder().decode(await inflate(source, 0)));
    if (manifest.version !== PAYLOAD_VERSION)
      throw new DamageError(`its data has version ${manifest.version}, not ${PAYLOAD_VERSION}`);
    return new Recording(manifest, source);
  }

  loadRows(info: ProfileInfo): Promise<Profile> {
    return this.once(`rows ${info.blocks[0].part}`, async () => {
      return { info, blocks: await this.loadBlocks(info.blocks) };
    });
  }

  /** A stand-in for the rows that is right for the view that `suitsPreview` accepts. */
  async loadPreview(info: ProfileInfo): Promise<Profile> {
    if (!info.preview) return this.loadRows(info);
    const { grain, byTime, byStack } = info.preview;
    const blocks = await this.loadBlocks(byTime);
    return { info, blocks, preview: { grain, byStack: await this.loadBlocks(byStack) } };
  }

  async loadStacks(profile: Profile): Promise<void> {
    const { info } = profile;
    profile.tree = await this.once(`stacks ${info.stackParts[0]}`, async () => {
      await this.once("symbols", async () => {
        this.symbols = decodeSymbols(await inflate(this.source, SYMBOLS_PART));
      });
      const builder = new TreeBuilder(info.stacks, info.nodes);
      for (const part of info.stackParts)
        decodeStacks(builder, await inflate(this.source, part), this.manifest.frames);
      return builder.finish();
    });
  }

  private async loadBlocks(infos: readonly BlockInfo[]): Promise<Block[]> {
    const blocks: Block[] = [];
    for (const info of infos)
      blocks.push(new Block(await inflate(this.source, info.part), info, this.manifest.resolution));
    return blocks;
  }

  private once<T>(name: string, job: () => Promise<T>): Promise<T> {
    if (!this.jobs.has(name)) this.jobs.set(name, job());
    return this.jobs.get(name) as Promise<T>;
  }
}
