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

export interface SendRows extends ClassHandle {
  nextPage(): Float64Array;
}

export interface SeriesRows extends ClassHandle {
  nextPage(): Float64Array;
}

interface EmbindModule {
  EmailDrafter: {
    new(_0: number, _1: number, _2: number): EmailDrafter;
  };
  policySettings(): import("./messages.js").ListedSetting[];
  checkPolicy(values: Record<string, number | null>): import("./messages.js").Fault | null;
  capacityPlan(job: { samples: Float64Array; settings: import("./messages.js").JobSettingsInput }, scope: import("./messages.js").PlanScopeInput): import("./messages.js").PlanReport;
  capacityBacktest(job: { samples: Float64Array; settings: import("./messages.js").JobSettingsInput }): import("./messages.js").BacktestReport;
  capacityDue(query: import("./messages.js").DueQueryInput): import("./messages.js").DueReport;
  capacityStep(memory: import("./messages.js").StepMemoryInput, query: import("./messages.js").StepQueryInput): import("./messages.js").Step;
  summarizeTrace(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, policy: Record<string, number | null>): import("./messages.js").Summary;
  compareTrace(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, policy: Record<string, number | null>): import("./messages.js").Comparison;
  rivalSends(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, policy: Record<string, number | null>): { name: string; times: Float64Array }[];
  tuneTrace(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, policy: Record<string, number | null>, onProgress: (share: number) => void): import("./messages.js").Tuning;
  traceKinds(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }): Float64Array;
  traceNews(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, policy: Record<string, number | null>): import("./messages.js").TraceNews[];
  rememberedKinds(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, policy: Record<string, number | null>): import("./messages.js").KindReport[];
  SendRows: {
    new(_0: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, _1: Record<string, number | null>): SendRows;
  };
  SeriesRows: {
    new(_0: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, _1: Record<string, number | null>): SeriesRows;
  };
  traceMemory(trace: { timesMs: Float64Array; accountIndexes: Uint32Array; typeIndexes: Uint32Array; types: readonly string[]; titleBytes?: Uint8Array | undefined; titleEnds?: Uint32Array | undefined }, policy: Record<string, number | null>, email: number): Uint8Array;
  capacityFollow(job: { samples: Float64Array; settings: import("./messages.js").JobSettingsInput }, nowMs: number): number | null;
  capacityRetryAt(nowMs: number, failures: number, status: number): number | null;
  reasonName(number: number): string;
}

export type MainModule = WasmModule & EmbindModule;
export default function MainModuleFactory (options?: unknown): Promise<MainModule>;
