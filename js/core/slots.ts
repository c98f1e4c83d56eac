// The planner's unit of time, as in src/capacity.
export const SLOT_MS = 30 * 60_000;
export const DAY_SLOTS = 48;
