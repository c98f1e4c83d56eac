import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..", "..");

/** Runs a tool in the project's root, and ends this script if it fails. */
export function run(command: string, args: string[], env: NodeJS.ProcessEnv = {}): void {
  const { status, error } = spawnSync(command, args, {
    cwd: ROOT,
    stdio: "inherit",
    env: { ...process.env, ...env },
  });
  if (status === 0) return;
  console.error(`${command} failed${error ? `: ${error.message}` : ""}`);
  process.exit(status ?? 1);
}

/** Likewise, several side by side. */
export async function runTogether(commands: [string, ...string[]][]): Promise<void> {
  const failures = await Promise.all(
    commands.map(async ([command, ...args]) => {
      const [status] = await once(spawn(command, args, { cwd: ROOT, stdio: "inherit" }), "exit");
      if (status !== 0) console.error(`${command} failed`);
      return status !== 0;
    }),
  );
  if (failures.includes(true)) process.exit(1);
}

/** Configures and builds one preset of CMakePresets.json, into `build/<preset>`. */
export function buildPreset(preset: string, env: NodeJS.ProcessEnv = {}): void {
  run("cmake", ["--preset", preset, "--log-level=WARNING"], env);
  run("cmake", ["--build", join("build", preset)], env);
}
