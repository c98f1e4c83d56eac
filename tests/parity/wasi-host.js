// Runs a WASI command on this process's standard streams: node wasi-host.js FILE.wasm [ARGUMENTS]
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args });
const command = new WebAssembly.Module(readFileSync(args[0]));
process.exitCode = wasi.start(new WebAssembly.Instance(command, wasi.getImportObject()));
