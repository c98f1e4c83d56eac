import { Command, InvalidArgumentError, Option } from "commander";
import { levelSchema } from "../../../core/schemas/events.ts";
import { plainLevel } from "../../../planning/read/levels.ts";
import { DEFAULT_FLOOR } from "../../../service/logs/wording.ts";
import { DEFAULT_DATA_DIRECTORY, DEFAULT_PORT, parsePort } from "../../node/local.ts";

const EXAMPLES = `
Examples:
  journalctl -f -o json | sumbucket tail - --account me@example.com
  sumbucket tail app.log --account me@example.com --learn app.log
  sumbucket tail app.log --account me@example.com --url https://notify.acme.example`;

/** A log's own spelling will do, such as WARN. */
function parseLevel(word: string): string {
  const level = plainLevel(word);
  if (level) return level;
  throw new InvalidArgumentError(`Allowed choices are ${levelSchema.options.join(", ")}.`);
}

export function tailCommand(): Command {
  return (
    new Command("tail")
      .description("mail a log's errors, without a flood")
      .argument("[files...]", "logs to follow; - for standard input")
      .requiredOption("--account <id>", "the recipient, such as an email address")
      .option(
        "--url <url>",
        "post to this deployment, with SUMBUCKET_TOKEN; without it, no server is needed",
      )
      .addOption(
        new Option("--level <level>", "leave out the lines below it")
          .choices(levelSchema.options)
          .argParser(parseLevel)
          .default(DEFAULT_FLOOR),
      )
      .option(
        "--learn <file>",
        "an old log that shows what is normal; none of it is sent. It may be given again",
        (path: string, earlier: string[] = []) => [...earlier, path],
      )
      .option("--time-format <format>", 'such as "dd.MM.yyyy HH:mm:ss", if the times are not read')
      .option("--data <folder>", "where its state is kept", DEFAULT_DATA_DIRECTORY)
      .addOption(
        new Option(
          "--port <number>",
          `of the inbox and the mail's links (default: ${DEFAULT_PORT}, if free)`,
        )
          .argParser((text) => parsePort(text))
          .conflicts("url"),
      )
      .addHelpText("after", EXAMPLES)
      // Loaded here, so that the other commands start without the service's libraries.
      .action(async (paths, flags) => (await import("./run.ts")).tail(paths, flags))
  );
}
