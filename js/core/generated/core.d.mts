// TypeScript bindings for emscripten-generated code.  Automatically generated at compile time.
interface WasmModule {
}

type EmbindString = ArrayBuffer|Uint8Array|Uint8ClampedArray|Int8Array|string;
export interface ClassHandle {
  isAliasOf(other: ClassHandle): boolean;
  delete(): void;
  deleteLater(): this;
  isDeleted(): boolean;
  // @ts-ignore - If targeting lower than ESNext, this symbol might not exist.
  [Symbol.dispose](): void;
  clone(): this;
}
export interface EmailDrafter extends ClassHandle {
  draft(): import("./messages.js").Draft;
  recollect(memory: Uint8Array): void;
  isDone(): boolean;
  learn(lines: EmbindString): void;
  add(lines: EmbindString, timesMs: Float64Array): void;
}

interface EmbindModule {
  EmailDrafter: {
    new(_0: number, _1: number, _2: number): EmailDrafter;
  };
  policySettings(): import("./messages.js").ListedSetting[];
  checkPolicy(values: Record<string, number | null>): import("./messages.js").Fault | null;
  step(): Uint8Array;
  inputFrame(size: number): Uint8Array;
  setCacheBytes(bytes: number): void;
  forgetCached(cacheToken: number): void;
}

export type MainModule = WasmModule & EmbindModule;
export default function MainModuleFactory (options?: unknown): Promise<MainModule>;
