#!/usr/bin/env node
import { Command } from "commander";
import { messageOf } from "../../core/errors.ts";
import { VERSION } from "../../core/version.ts";
import { doctorCommand } from "./doctor.ts";
import { failuresCommand } from "./failures.ts";
import { holdCommand } from "./hold.ts";
import { exportCommand, importCommand } from "./moving/commands.ts";
import { printable } from "./output.ts";
import { planCommand } from "./plan.ts";
import { replayCommand } from "./replay.ts";
import { scaleCommand } from "./scale.ts";
import { serveCommand } from "./serve.ts";
import { tailCommand } from "./tail/command.ts";
import { tuneCommand } from "./tune.ts";

const program = new Command("sumbucket").description(
  "Adaptive notification batching: an email at once when it is quiet, one recap when events spike",
);
program.version(VERSION);
program.addCommand(serveCommand());
program.addCommand(tailCommand());
program.addCommand(doctorCommand());
program.addCommand(failuresCommand());
program.addCommand(holdCommand());
program.addCommand(exportCommand());
program.addCommand(importCommand());
program.addCommand(replayCommand());
program.addCommand(tuneCommand());
program.addCommand(planCommand());
program.addCommand(scaleCommand());

try {
  await program.parseAsync();
} catch (error) {
  console.error(printable(`sumbucket: ${messageOf(error)}`));
  process.exitCode = 1;
}
