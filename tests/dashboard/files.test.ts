// The reader's own files, in the preview of the static build.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sandboxOf } from "../e2e/processes.ts";
import {
  button,
  dropFile,
  dropFiles,
  expectUsable,
  hides,
  main,
  STATIC_PAGE,
  shows,
  skipsBrowserTests,
  takesKey,
  useBrowser,
} from "./browser.ts";

describe.skipIf(skipsBrowserTests)("files", () => {
  const open = useBrowser();
  const openPreview = (t) => open(t, `${STATIC_PAGE}#preview?traffic=file`);

  test("of several that are dropped, each can be read", async (t) => {
    const page = await openPreview(t);
    await dropFiles(page, { "a.csv": "time\n1\n2", "b.csv": "time\n1\n2\n3" });
    await shows(main(page), /2 files were dropped.*2 events became/s);
    await button(page, "Read b.csv").click();
    await shows(main(page), "3 events became");
    await expectUsable(page, "several-files");
    await dropFile(page, "c.csv", "time\n1");
    await hides(main(page), "files were dropped");
  });

  test("one that has grown on disk is read again as it was", async (t) => {
    const path = join(sandboxOf(t).folder(), "app.csv");
    writeFileSync(path, "time,who\n1,ann\n2,ann\n3,bo\n");
    const page = await openPreview(t);
    await page.locator("input[type=file]").setInputFiles(path);
    await shows(main(page), "3 events, 1 account");
    appendFileSync(path, "4,cy\n");
    await page.getByLabel("--account-column").fill("who");
    await page.keyboard.press("Enter");
    await shows(main(page), "3 events, 2 accounts");
    await page.locator("input[type=file]").setInputFiles(path);
    await shows(main(page), "4 events, 3 accounts");
  });

  test("a long subject is shown whole, and Alt+Left is left to the browser", async (t) => {
    const page = await openPreview(t);
    await dropFile(page, "long.csv", `time,title\n1,${"Disk failed on db-3. ".repeat(6)}`);
    const subject = page.locator(".subject");
    await shows(subject, "Disk failed");
    expect(await subject.evaluate((line) => line.scrollWidth - line.clientWidth)).toBe(0);
    const emails = page.getByRole("listbox", { name: "Emails" });
    expect(await takesKey(emails, { key: "ArrowLeft", altKey: true })).toBe(false);
    expect(await takesKey(emails, { key: "ArrowLeft" })).toBe(true);
  });
});
