/** Keeps the blocks that were used, within a bound on memory. */
import { Block } from "../data/block";
import type { BlockInfo, Manifest, TableInfo } from "../data/manifest";
import { inflate, type PartSource } from "../data/payload";

/** Beyond the first a block is kept only packed, and beyond the second not at all. */
const DECODED_BYTES = 64e6;
const MOST_BYTES = 112e6;

interface Entry {
  table: TableInfo;
  block: Promise<Block>;
  bytes: number;
}

export class BlockCache {
  private readonly entries = new Map<BlockInfo, Entry>();
  private bytes = 0;

  constructor(
    private readonly manifest: Manifest,
    private readonly source: PartSource,
  ) {}

  load(table: TableInfo, info: BlockInfo): Promise<Block> {
    const decode = (part: Uint8Array) => new Block(part, info, table, this.manifest.resolution);
    const entry = this.entries.get(info) ?? {
      table,
      block: inflate(this.source, info.part).then(decode),
      bytes: 0,
    };
    this.entries.set(info, entry);
    return entry.block;
  }

  /**
   * Follows each use of a block, and tells what is kept of it. Other profiles make room, but not this one's earlier blocks: in a
   * pass over more than fits, each would go just before it is needed again.
   */
  settle(block: Block): "columns" | "bytes" | "nothing" {
    const entry = this.entries.get(block.info);
    if (!entry) return "nothing";
    this.resize(entry, block.bytes);
    for (const [info, other] of this.entries) {
      if (this.bytes <= DECODED_BYTES) return "columns";
      if (other.table !== entry.table) this.drop(info, other);
    }
    block.forget();
    this.resize(entry, block.bytes);
    if (this.bytes <= MOST_BYTES) return "bytes";
    this.drop(block.info, entry);
    return "nothing";
  }

  private resize(entry: Entry, bytes: number): void {
    this.bytes += bytes - entry.bytes;
    entry.bytes = bytes;
  }

  private drop(info: BlockInfo, entry: Entry): void {
    this.resize(entry, 0);
    this.entries.delete(info);
  }
}
