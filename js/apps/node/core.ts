import { readFileSync } from "node:fs";
import { instantiateCore } from "../../core/module.ts";

const compile = (url: URL): object => new WebAssembly.Module(readFileSync(url));
let instance: ReturnType<typeof instantiateCore> | undefined;

/** The process's one instance of the core. */
export function loadCore(): ReturnType<typeof instantiateCore> {
  instance ??= instantiateCore(
    compile(new URL("../../core/generated/core.wasm", import.meta.url)),
    () => compile(new URL("../../core/generated/analysis.wasm", import.meta.url)),
  );
  return instance;
}
