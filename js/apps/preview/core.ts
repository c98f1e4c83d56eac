import { type Analysis, instantiateAnalysis } from "../../core/module.ts";

let instance: Promise<Analysis> | undefined;

/**
 * An instance apart from the service's, so that a huge trace cannot use up its memory.
 * A page that carries `analysis.wasm` within it gives the bytes, in the first call.
 */
export function loadPreviewCore(wasm?: BufferSource): Promise<Analysis> {
  instance ??= (wasm ? WebAssembly.compile(wasm) : compile())
    .then(instantiateAnalysis)
    .catch((error) => {
      instance = undefined;
      throw error;
    });
  return instance;
}

async function compile(): Promise<WebAssembly.Module> {
  // Bundlers know this very expression, and copy the file.
  const url = new URL("../../core/generated/analysis.wasm", import.meta.url);
  if (url.protocol === "file:") {
    // Not an import, which a bundler for browsers would try to resolve.
    return WebAssembly.compile(process.getBuiltinModule("node:fs").readFileSync(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: HTTP ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
