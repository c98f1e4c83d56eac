// One suite for every runtime and store.
import { describe } from "vitest";
import { accountTests } from "./accounts.ts";
import { badInputTests } from "./bad-input.ts";
import { deliveryTests } from "./delivery.ts";
import { linkTests } from "./links.ts";
import { useWorld } from "./world.ts";

export function behaviouralSuite(startRuntime) {
  const world = useWorld(startRuntime);
  describe("delivery", () => deliveryTests(world));
  describe("accounts", () => accountTests(world));
  describe("links", () => linkTests(world));
  describe("bad input", () => badInputTests(world));
}
