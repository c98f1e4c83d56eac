import createModule, { type MainModule } from "./generated/core.mjs";

/** The C++ core. Each runtime compiles `core.wasm` its own way, then calls `instantiateCore`. */
export type Core = MainModule;

/** `wasm` is a `WebAssembly.Module`, a type that Node projects without the DOM library lack. */
export function instantiateCore(wasm: object): Promise<Core> {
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
