import { Command } from "commander";
import { connect, urlOption } from "../remote.ts";
import type { ExportOptions } from "./export.ts";

export function exportCommand(): Command {
  return new Command("export")
    .description("write a whole deployment to standard output")
    .addOption(urlOption())
    .option(
      "--namespace <id>",
      "check a Worker's objects against Cloudflare's listing of this namespace",
    )
    .option(
      "--names <file>",
      "accounts, topics and addresses of release 0.1.0 to look for, one on each line",
    )
    .option("--partial", "export even though some objects are known to be left out")
    .action(async (options: ExportOptions) => {
      const { runExport } = await import("./export.ts");
      await runExport(await connect(options.url), options);
    });
}

export function importCommand(): Command {
  return new Command("import")
    .description("load an export into an empty deployment, and leave sending held")
    .argument("<file>", "what sumbucket export wrote, gzipped or not")
    .addOption(urlOption())
    .action(async (file: string, { url }: { url: string }) => {
      const { runImport } = await import("./import.ts");
      await runImport(await connect(url), file);
    });
}
