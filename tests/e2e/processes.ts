import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { WRANGLER_OFFLINE_ENV } from "../../js/scripts/offline-env.ts";
import { ROOT } from "../../js/scripts/run.ts";

/** Polls until `check` stops throwing. The time limit only ends a hung test. */
export async function eventually(check) {
  for (const endMs = performance.now() + 60_000; ; await setTimeout(25)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > endMs) throw error;
    }
  }
}

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Owns the folders and processes of a test or a suite. Call `dispose` at its end. */
export class Sandbox {
  #folders = [];
  #processes = [];

  folder(parent = tmpdir()) {
    this.#folders.push(mkdtempSync(join(parent, "sumbucket-test-")));
    return this.#folders.at(-1);
  }

  /** In a process group of its own, and with none of the developer's own settings. */
  launch(command, args, { env = {}, cwd = ROOT } = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^SUMBUCKET_/.test(name));
    const child = spawn(command, args, {
      cwd,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
      env: {
        ...Object.fromEntries(inherited),
        ...WRANGLER_OFFLINE_ENV,
        // What a killed process leaves behind goes with the sandbox.
        TMPDIR: this.folder(),
        WRANGLER_LOG_PATH: this.folder(),
        ...env,
      },
    });
    const launched = {
      pid: child.pid,
      stdout: "",
      stderr: "",
      running: true,
      /** The exit code, once every process that shared its output has gone. */
      ended: once(child, "close").then(([code]) => {
        launched.running = false;
        return code;
      }),
      signal: (name) => child.kill(name),
      async killGroup(signal = "SIGKILL") {
        try {
          if (launched.running) process.kill(-child.pid, signal);
        } catch (error) {
          if (error.code !== "ESRCH") throw error;
        }
        await launched.ended;
      },
      /** The match of `pattern` in standard output. Fails if the process ends without one. */
      async printed(pattern) {
        await Promise.race([
          launched.ended,
          eventually(() => {
            if (launched.running && !pattern.test(launched.stdout))
              throw new Error(launched.stderr);
          }),
        ]);
        const match = pattern.exec(launched.stdout);
        if (!match) throw new Error(`${command} ended early: ${launched.stderr}`);
        return match;
      },
    };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        launched[stream] += text;
      });
    }
    this.#processes.push(launched);
    return launched;
  }

  async run(command, args, options) {
    const launched = this.launch(command, args, options);
    const code = await launched.ended;
    return { code, stdout: launched.stdout, stderr: launched.stderr };
  }

  async dispose() {
    const end = (signal) =>
      Promise.allSettled(this.#processes.map((launched) => launched.killGroup(signal)));
    // Gently at first, so that Wrangler removes its bundles from .wrangler/tmp.
    await Promise.race([end("SIGTERM"), setTimeout(2000, null, { ref: false })]);
    await end("SIGKILL");
    for (const folder of this.#folders) rmSync(folder, { recursive: true, force: true });
  }
}

/** Takes the test's context, as concurrent tests must. */
export function sandboxOf({ onTestFinished }) {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}
