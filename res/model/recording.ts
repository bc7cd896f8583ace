/** A page's payload. Each profile is decoded when it is first shown, rows before stacks. */
import { type Manifest, PAYLOAD_VERSION, type ProfileInfo } from "./manifest";
import { Block } from "./rows";
import { decodeStacks, type StackTree, TreeBuilder } from "./stack_tree";
import { decodeSymbols, Symbols } from "./symbols";

/** Gives a part as the page holds it, less the base 64. */
export type PartSource = (index: number) => Promise<Uint8Array<ArrayBuffer>>;

export interface Profile {
  info: ProfileInfo;
  blocks: Block[];
  /** Missing until loadStacks() is done. */
  tree?: StackTree;
}

const SYMBOLS_PART = 1;

/** gzip's own checksum makes this fail on any change to the part. */
async function inflate(source: PartSource, index: number): Promise<Uint8Array> {
  const packed = await source(index);
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  const written = Promise.all([writer.write(packed), writer.close()]);
  const [plain] = await Promise.all([new Response(readable).arrayBuffer(), written]).catch(() => {
    throw new Error(`part ${index} of its data fails its checksum`);
  });
  return new Uint8Array(plain);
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
      throw new Error(`its data has version ${manifest.version}, not ${PAYLOAD_VERSION}`);
    return new Recording(manifest, source);
  }

  loadRows(info: ProfileInfo): Promise<Profile> {
    return this.once(`rows ${info.blocks[0].part}`, async () => {
      const blocks = info.blocks.map(async (block) => {
        return new Block(await inflate(this.source, block.part), block, this.manifest.resolution);
      });
      return { info, blocks: await Promise.all(blocks) };
    });
  }

  loadStacks(profile: Profile): Promise<void> {
    const { info } = profile;
    return this.once(`stacks ${info.stackParts[0]}`, async () => {
      const symbols = this.once("symbols", async () => {
        this.symbols = decodeSymbols(await inflate(this.source, SYMBOLS_PART));
      });
      const parts = info.stackParts.map((part) => inflate(this.source, part));
      const [, ...stacks] = await Promise.all([symbols, ...parts]);
      const builder = new TreeBuilder(info.stacks, info.nodes);
      for (const part of stacks) decodeStacks(builder, part, this.manifest.frames);
      profile.tree = builder.finish();
    });
  }

  private once<T>(name: string, job: () => Promise<T>): Promise<T> {
    if (!this.jobs.has(name)) this.jobs.set(name, job());
    return this.jobs.get(name) as Promise<T>;
  }
}
