import { z } from "zod";
import { invalid, SumbucketError } from "../../core/errors.ts";
import type { ScheduleReport } from "../../core/generated/messages.ts";
import type { Core } from "../../core/module.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Due } from "../../planning/capacity/due.ts";
import { straySettings } from "../../planning/capacity/jobs.ts";
import { checkMarkets, planSeries } from "../../planning/capacity/plan.ts";
import { parseSchedule } from "../../planning/capacity/schedule.ts";
import type { LoadSeries } from "../../planning/load/load.ts";
import { postedSampleOf, seriesOf } from "../../planning/scaling/posted-load.ts";
import {
  capacityQuerySchema,
  type LoadSample,
  loadSampleSchema,
  MAX_SAMPLES_PER_REQUEST,
  type ScheduleSettings,
  type ScheduleStatus,
  type ScheduleSummary,
  scheduleNameSchema,
  scheduleSettingsSchema,
  scheduleSummarySchema,
  stepOptionsSchema,
} from "../../planning/scaling/schemas.ts";
import {
  ActorClient,
  ROSTER,
  type Roster,
  SCHEDULE,
  type Schedules,
} from "../../runtime/actor-client.ts";
import { forEachLimited } from "../../runtime/concurrency.ts";
import type { Messenger } from "../../runtime/ports.ts";
import { IndexShards } from "../actor-names.ts";
import type { Settings } from "../settings.ts";
import type { ScalingApi } from "./api.ts";
import { senderPlan } from "./sender-plan.ts";

/** They are stored as one record. */
const MAX_WINDOWS_BYTES = 1_000_000;
const CLOCK_SKEW_MS = 3_600_000;

/** The windows are left to `parseSchedule`, which has better words for their faults. */
const settingsSchema = scheduleSettingsSchema.extend({ windows: z.unknown().optional() });

export function createScalingApi(core: Core, settings: Settings, messenger: Messenger): ScalingApi {
  const roster: Roster = new ActorClient(ROSTER.kind, messenger);
  const schedules: Schedules = new ActorClient(SCHEDULE, messenger);
  const named = (name: string) => validate(scheduleNameSchema, name, "schedule");

  const api: ScalingApi = {
    async schedules() {
      const { paused, entries } = await roster.ask(ROSTER.name, "read", null);
      const found = new Map<string, ScheduleSummary>();
      await forEachLimited(entries, async ({ name }) => {
        // One that is being made or erased is listed before, or after, it exists.
        const status = await schedules.ask(name, "status", null).catch(unlessNotFound);
        if (status) found.set(name, scheduleSummarySchema.parse(status));
      });
      return { paused, schedules: entries.flatMap(({ name }) => found.get(name) ?? []) };
    },
    schedule: async (name) => statusOf(await schedules.ask(named(name), "status", null)),

    async updateSchedule(name, given) {
      const changes = checkedSettings(given, settings);
      const { destination } = changes;
      const app = destination?.type === "heroku" ? destination.app : destination && null;
      await roster.ask(ROSTER.name, "add", { name: named(name), app });
      return statusOf(await schedules.ask(name, "update", changes));
    },
    replaceWindows: async (name, windows) => {
      parseSchedule(windows);
      return api.updateSchedule(name, { windows });
    },
    async eraseSchedule(name) {
      await schedules.ask(named(name), "erase", null);
      await roster.ask(ROSTER.name, "remove", name);
    },

    async pauseScaling() {
      await roster.ask(ROSTER.name, "pause", true);
    },
    async resumeScaling() {
      await roster.ask(ROSTER.name, "pause", false);
    },
    scalingTarget: async (name) => (await schedules.ask(named(name), "target", null)) as Due,
    async stepSchedule(name, options = {}) {
      const checkedName = named(name);
      const { release = false } = validate(stepOptionsSchema, options);
      return statusOf(await schedules.ask(checkedName, "step", release));
    },

    addLoad: async (name, samples) =>
      schedules.ask(
        named(name),
        "addLoad",
        checkedSamples(samples, settings.now()).map(postedSampleOf),
      ),
    async clearLoad(name) {
      await schedules.ask(named(name), "clearLoad", null);
    },
    async schedulePlan(name) {
      const { load, plan } = await api.schedule(name);
      if (load.length === 0) throw new SumbucketError("not-found", "No load has been posted");
      const series: LoadSeries[] = [];
      for (const { process } of load)
        series.push(seriesOf(process, await schedules.ask(name, "samples", process)));
      return planSeries(await core.analysis(), series, plan);
    },

    async senderPlan(query = {}) {
      const { sendsPerSecond = settings.sendsPerSecond } = validate(capacityQuerySchema, query);
      const shards = await new IndexShards(messenger).askAll("usage", null);
      return senderPlan(
        await core.analysis(),
        shards.flat(),
        {
          timeZone: settings.timeZone,
          sendsPerSecond,
        },
        settings.now(),
      );
    },
  };
  return api;
}

/** For a cron trigger. One schedule's trouble does not hold up another. */
export async function stepAllSchedules(messenger: Messenger): Promise<void> {
  const roster: Roster = new ActorClient(ROSTER.kind, messenger);
  const schedules: Schedules = new ActorClient(SCHEDULE, messenger);
  const { entries } = await roster.ask(ROSTER.name, "read", null);
  const failures: unknown[] = [];
  await forEachLimited(entries, ({ name }) =>
    schedules
      .ask(name, "step", false)
      .catch(unlessNotFound)
      .catch((error) => failures.push(error)),
  );
  if (failures.length > 0) throw failures[0];
}

/** A schedule may be erased at any moment. */
function unlessNotFound(error: unknown): undefined {
  if (!(error instanceof SumbucketError && error.code === "not-found")) throw error;
}

/** Stray settings are not errors, since a process type's load may be posted after them. */
function statusOf(report: ScheduleReport): ScheduleStatus {
  // The actor gives settings back as they were validated, without a type.
  const status = report as Omit<ScheduleStatus, "warnings">;
  const processes = status.load.map(({ process }) => process);
  const strays = processes.length > 0 ? straySettings(status.plan, processes) : [];
  return {
    ...status,
    warnings: strays.map(({ setting, complaint }) => `plan.${setting} ${complaint}`),
  };
}

function checkedSettings(given: unknown, { scaling }: Settings): ScheduleSettings {
  const changes = validate(settingsSchema, given) as ScheduleSettings;
  const { windows, destination, plan } = changes;
  if (windows !== undefined && windows !== null) {
    parseSchedule(windows, "windows");
    if (new TextEncoder().encode(JSON.stringify(windows)).length > MAX_WINDOWS_BYTES) {
      throw new SumbucketError("too-large", "windows may be at most 1 MB", { field: "windows" });
    }
  }
  if (destination && !scaling[destination.type]) {
    throw invalid("destination", `needs scaling.${destination.type} in SUMBUCKET_CONFIG`);
  }
  if (plan) checkMarkets(plan, "plan.");
  if (plan?.follow && plan.planFor) {
    throw invalid("plan.follow", "cannot follow the load of planFor, which is not measured");
  }
  return changes;
}

function checkedSamples(given: LoadSample | LoadSample[], nowMs: number): LoadSample[] {
  const samples = [given].flat();
  if (samples.length > MAX_SAMPLES_PER_REQUEST) {
    throw new SumbucketError("too-large", "A request may hold at most 10,000 samples");
  }
  return samples.map((item, index) => {
    const path = Array.isArray(given) ? `[${index}]` : "";
    const sample = validate(loadSampleSchema, item, path);
    const atMs = Date.parse(sample.time);
    // Only the weeks before the newest are kept, so one from the future would erase them.
    if (atMs >= 0 && atMs <= nowMs + CLOCK_SKEW_MS) return sample;
    throw invalid(path ? `${path}.time` : "time", "must be between 1970 and now");
  });
}
