import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "./builds.ts";

const HEADER = "time,account,count,reason";

for (const { name, program, args, isSkipped } of COMMANDS) {
  const run = (input: string, ...settings: string[]) =>
    spawnSync(program, [...args, ...settings], { input, encoding: "utf8" });

  describe.skipIf(isSkipped)(`sumbucket-decide, ${name}`, () => {
    test("answers each tick while its input is still open", async ({ onTestFinished }) => {
      const child = spawn(program, [...args, "minWait=30s"]);
      onTestFinished(() => void child.kill());
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      const nextLine = async () => (await lines.next()).value;

      expect(await nextLine()).toBe(HEADER);
      child.stdin.write("100,ann\n100,ann\ntick 100\n");
      expect(await nextLine()).toBe("next 130");
      child.stdin.write("tick 129.999\n");
      expect(await nextLine()).toBe("next 130");
      child.stdin.write("tick 135\n");
      expect(await nextLine()).toBe("130,ann,2,min-wait");
      expect(await nextLine()).toBe("next none");
      child.stdin.end();
      expect(await once(child, "close")).toEqual([0, null]);
    });

    test("takes a header, CRLF, blank lines, bare times and a last line with no end", () => {
      const { stdout } = run("time,account,type\r\n\r\n1.5\r\n2,bo,like");
      expect(stdout).toBe(`${HEADER}\n1.5,default,1,first\n2,bo,1,first\n`);
    });

    test.for([
      ["5,a\n4,b\n", "line 2: the time goes back from 5 to 4"],
      ["tick 5\n4,b\n", "line 2: the time goes back"],
      ["1,a\n\nnan,a\n", "line 3: the time must be a number of seconds"],
      ["2024-01-05,a\n", "line 1: the time must be a number of seconds"],
      ["1700000000000,a\n", "line 1: the time is too large to be in seconds"],
      ["1,,like\n", "line 1: the account is empty"],
      ["1,a,b,c\n", "line 1: expected TIME[,ACCOUNT[,TYPE]]"],
      ['1,"a"\n', "line 1: fields cannot be quoted"],
    ] as const)("refuses %j", ([input, complaint]) => {
      const { status, stderr } = run(input);
      expect(stderr).toContain(complaint);
      expect(status).toBe(1);
    });

    test("refuses a line without an end", () => {
      expect(run("1".repeat(70_000)).stderr).toContain("line 1: it is longer than 64 KB");
    });

    test.for([
      ["maxWait=600", "maxWait must be a duration"],
      ["maxWait=8d", "maxWait must be from 0s to 7d"],
      ["minWait=1h", "minWait must not be longer than maxWait"],
      ["wait=1m", "wait is not a setting; give NAME=VALUE for any of emailCost"],
    ] as const)("refuses the argument %s", ([argument, complaint]) => {
      const { status, stdout, stderr } = run("", argument);
      expect(stderr).toContain(complaint);
      expect([status, stdout]).toEqual([1, ""]);
    });
  });
}
