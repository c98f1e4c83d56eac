#!/usr/bin/env node
import { Command } from "commander";
import { messageOf } from "../core/errors.ts";

const program = new Command("sumbucket").description(
  "Adaptive notification batching: an email at once when it is quiet, one recap when events spike",
);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`sumbucket: ${messageOf(error)}`);
  process.exitCode = 1;
}
