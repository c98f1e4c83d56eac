// One suite for every runtime and store.
import { describe, inject } from "vitest";
import { accountTests } from "./accounts.ts";
import { addressTests } from "./addresses.ts";
import { alertTests } from "./alerts.ts";
import { badInputTests } from "./bad-input.ts";
import { bareRecordTests } from "./bare-records.ts";
import { bellTests } from "./bell.ts";
import { bounceTests } from "./bounces.ts";
import { categoryTests } from "./categories.ts";
import { controlTests } from "./controls.ts";
import { deliveryTests } from "./delivery.ts";
import { destinationTests } from "./destinations.ts";
import { factTests } from "./facts.ts";
import { failureTests } from "./failures.ts";
import { holdTests } from "./hold.ts";
import { kindTests } from "./kinds.ts";
import { linkTests } from "./links.ts";
import { memoryTests } from "./memory.ts";
import { monitoringTests } from "./monitoring.ts";
import { movingTests } from "./moving.ts";
import { onCallTests } from "./on-call.ts";
import { personalDataTests } from "./personal-data.ts";
import { seenTests, tenantTests } from "./product.ts";
import { recipientTests } from "./recipients.ts";
import { sampleTests } from "./samples.ts";
import { scalingTests } from "./scaling.ts";
import { scheduledTests } from "./scheduled.ts";
import { sendingTests } from "./sending.ts";
import { signedReportTests } from "./signed-reports.ts";
import { silenceTests } from "./silences.ts";
import { sourceTests } from "./sources.ts";
import { tokenTests } from "./tokens.ts";
import { topicTests } from "./topics.ts";
import { transactionalTests } from "./transactional.ts";
import { useWorld } from "./world.ts";

/** All of it runs on SQLite. The other stores take the storage cases, and all before a release. */
export function behaviouralSuite(startRuntime, { isWhole = inject("isReleaseCheck") } = {}) {
  const world = useWorld(startRuntime);
  storageCases(world);
  if (isWhole) otherCases(world);
}

/** Those that lean on what stores do differently: commits, wake-ups, pages, lists and deletes. */
function storageCases(world) {
  describe("delivery", () => deliveryTests(world));
  describe("accounts", () => accountTests(world));
  describe("topics", () => topicTests(world));
  describe("events for later", () => scheduledTests(world));
  describe("monitoring", () => monitoringTests(world));
  describe("the hold", () => holdTests(world));
  describe("one person's data", () => personalDataTests(world));
  describe("moving", () => movingTests(world));
  describe("stored-state samples", () => sampleTests(world));
  describe("the JSON records of release 0.1.0", () => bareRecordTests(world));
}

function otherCases(world) {
  describe("facts and rules", () => factTests(world));
  describe("controls", () => controlTests(world));
  describe("kinds", () => kindTests(world));
  describe("memory", () => memoryTests(world));
  describe("destinations", () => destinationTests(world));
  describe("tenants", () => tenantTests(world));
  describe("seen in the app", () => seenTests(world));
  describe("categories", () => categoryTests(world));
  describe("transactional mail", () => transactionalTests(world));
  describe("the bell", () => bellTests(world));
  describe("webhook sources", () => sourceTests(world));
  describe("alerts", () => alertTests(world));
  describe("on call", () => onCallTests(world));
  describe("silences and absences", () => silenceTests(world));
  describe("bounces", () => bounceTests(world));
  describe("signed reports", () => signedReportTests(world));
  describe("sending", () => sendingTests(world));
  describe("recipients", () => recipientTests(world));
  describe("addresses", () => addressTests(world));
  describe("scaling", () => scalingTests(world));
  describe("links", () => linkTests(world));
  describe("failures", () => failureTests(world));
  describe("tokens", () => tokenTests(world));
  describe("bad input", () => badInputTests(world));
}
