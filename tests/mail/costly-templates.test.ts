// One tenant's template must not hold up the others.
import { expect, test, vi } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { lookOf } from "../../js/channels/email/look-settings.ts";
import { renderEmail } from "../../js/channels/email/render.ts";
import { withRests } from "../../js/service/render-rests.ts";
import { SETTINGS } from "../behaviour/world.ts";
import { LINKS, storm } from "./drafts.ts";

const loop = (outer, inner, body = "") =>
  `{% for a in (1..${outer}) %}{% for b in (1..${inner}) %}${body}{% endfor %}{% endfor %}`;

test("a tenant's template that passes a limit on a small email is refused", async (t) => {
  const sumbucket = await createSumbucket({ ...SETTINGS, data: ":memory:", send() {} });
  t.onTestFinished(() => sumbucket.close());
  const put = (templates) => sumbucket.putTenant("acme", { templates });
  await expect(put({ html: loop(300, 300) })).rejects.toThrow(
    /^templates.html is too costly.*took over \d+ steps/,
  );
  await expect(put({ text: `{% unless event %}${loop(300, 300)}{% endunless %}` })).rejects.toThrow(
    "templates.text is too costly",
  );
  await expect(sumbucket.tenant("acme")).rejects.toThrow("No such tenant");
  await put({ html: loop(10, 10, "{{ subject }}") });
});

test("an email's parts share one budget", () => {
  const warningOf = (templates) =>
    renderEmail(storm(), LINKS, lookOf({ templates }, "a@acme.example")).warning;
  const source = loop(170, 170);
  expect(warningOf({ html: source })).toBeUndefined();
  expect(warningOf({ text: source, html: source })).toMatch(/^templates.html failed.*50000 steps/);
});

test("a tenant rests after a slow rendering, and the others do not", async (t) => {
  vi.useFakeTimers();
  t.onTestFinished(() => void vi.useRealTimers());
  const [clock, order] = [{ now: () => Date.now() }, []];
  const render = (tenant, costMs) =>
    withRests(clock, tenant, () => {
      vi.setSystemTime(Date.now() + costMs);
      order.push(tenant);
    });
  for (const tenant of ["slow", "slow", "slow", "quick", "quick"])
    void render(tenant, tenant === "slow" ? 100 : 1);
  expect(order).toEqual(["slow", "quick", "quick"]);
  await vi.runAllTimersAsync();
  expect(order.slice(3)).toEqual(["slow", "slow"]);
});
