export const MONDAY_MS = Date.UTC(2024, 1, 5);
export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

/** `[Date, count]` for each interval. */
export function counts(days, countAt, stepMs = 30 * MINUTE, fromMs = MONDAY_MS) {
  return Array.from({ length: (days * DAY) / stepMs }, (_, index) => {
    const time = new Date(fromMs + index * stepMs);
    return [time, countAt(time, index)];
  });
}

export const csv = (rows, header = "time,count") =>
  [header, ...rows.map(([time, ...rest]) => [time.toISOString(), ...rest].join())].join("\n");

/** Per half hour: 10 a second, and 60 on weekdays at 17:00 UTC. */
export function rush(time) {
  const isRush = time.getUTCDay() % 6 > 0 && time.toISOString().includes("T17:00");
  return (isRush ? 60 : 10) * 1800;
}

export const routerLine = (time, serviceMs, dyno = "web.1") =>
  `${time.toISOString().replace("Z", "000+00:00")} heroku[router]: at=info method=GET path="/a?service=9ms" host=acme.example fwd="192.0.2.1" dyno=${dyno} connect=1ms service=${serviceMs}ms status=200 bytes=13 protocol=https`;
