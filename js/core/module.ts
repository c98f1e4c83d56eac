// The C++ core is two WebAssembly modules, which each runtime compiles in its own way.
import createAnalysis, { type MainModule as Analysis } from "./generated/analysis.mjs";
import createEngine, { type MainModule as Engine } from "./generated/core.mjs";

/** `analysis.wasm`: the planner, replay and tuning. */
export type { Analysis };

/** `core.wasm`: the actors. */
export interface Core extends Engine {
  /** Instantiated at the first call, which most deployments never make. */
  analysis(): Promise<Analysis>;
}

/** A `WebAssembly.Module`, a type that Node projects without the DOM library lack. */
type Compiled = object;

export async function instantiateCore(wasm: Compiled, analysisWasm: () => Compiled): Promise<Core> {
  let analysis: Promise<Analysis> | undefined;
  return Object.assign(await createEngine(instantiating(wasm)), {
    analysis() {
      analysis ??= instantiateAnalysis(analysisWasm());
      return analysis;
    },
  });
}

export function instantiateAnalysis(wasm: Compiled): Promise<Analysis> {
  return createAnalysis(instantiating(wasm));
}

function instantiating(wasm: Compiled): object {
  return {
    instantiateWasm(
      imports: WebAssembly.Imports,
      done: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ) {
      const instance = new WebAssembly.Instance(wasm, imports);
      done(instance, wasm);
      return instance.exports;
    },
  };
}
