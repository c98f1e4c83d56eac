// A plan, as the preview, the command and the service give it.
import { z } from "zod";
import { METHODS } from "./options.ts";
import { scheduleSchema } from "./schedule.ts";

const slotSchema = z
  .object({
    day: z.string().describe("mon to sun."),
    time: z.string().describe("Its start, such as 17:00."),
    rate: z.number().describe("Arrivals a second."),
    serviceSeconds: z.number(),
    busyThreads: z.number().describe("Little's law: rate x service time."),
    marginThreads: z.number().describe("For the errors of past forecasts."),
    waitThreads: z.number().describe("For the wait target."),
    need: z.int().describe("The servers for the expected load, with no margin."),
    servers: z
      .int()
      .describe("(busy + margin + wait threads) / threads, within floor and ceiling."),
    isCapped: z.boolean().describe("The ceiling held it down."),
    running: z.int().describe("The most that the schedule runs in it, lead time included."),
  })
  .meta({ id: "PlannedSlot" });

const hotSpotSchema = slotSchema.extend({
  rise: z.int().describe("Its servers less those of an hour before."),
});

const historySchema = z.object({
  from: z.string(),
  to: z.string(),
  slots: z.int().describe("Half hours."),
  unknownSlots: z.int(),
});

const processPlanSchema = z.object({
  process: z.string(),
  threads: z.number(),
  history: historySchema,
  rateTrend: z.number().describe("Recent days over the typical week. It is in the slots already."),
  serviceTrend: z.number(),
  serverHours: z.number().describe("Of the week, lead time included."),
  peakServers: z.int(),
  hotSpots: z.array(hotSpotSchema).describe("Highest first."),
  slots: z.array(slotSchema).describe("336 half hours, from Monday 00:00."),
});

export const planSchema = z
  .object({
    method: z.enum(METHODS),
    timeZone: z.string().describe("Whose clocks the slots are on."),
    processes: z.array(processPlanSchema),
    schedule: scheduleSchema,
  })
  .meta({ id: "Plan" });

export type PlannedSlot = z.output<typeof slotSchema>;
export type HotSpot = z.output<typeof hotSpotSchema>;
export type HistorySpan = z.output<typeof historySchema>;
export type ProcessPlan = z.output<typeof processPlanSchema>;
export type Plan = z.output<typeof planSchema>;
