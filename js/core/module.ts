import createModule, { type MainModule } from "./generated/core.mjs";

/** The C++ core. Each runtime compiles `core.wasm` its own way, then calls `instantiateCore`. */
export type Core = MainModule;

export function instantiateCore(wasm: WebAssembly.Module): Promise<Core> {
  return createModule({
    instantiateWasm(
      imports: WebAssembly.Imports,
      done: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ) {
      const instance = new WebAssembly.Instance(wasm, imports);
      done(instance, wasm);
      return instance.exports;
    },
  });
}
