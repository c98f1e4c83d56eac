import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { configSchema } from "../../js/api/schemas/settings.ts";
import { validate } from "../../js/api/validate.ts";
import { lookOf } from "../../js/mail/look-settings.ts";
import { renderEmail } from "../../js/mail/render.ts";
import { draftOf, excerpt, LINKS, line, oneEvent, storm } from "./drafts.ts";
import { AWKWARD_TITLE, EMAIL, ESCAPED_TITLE } from "./sample.ts";

const lookFrom = (config, from = EMAIL.from) => lookOf(validate(configSchema, config), from);
const render = (templates, draft = storm()) => renderEmail(draft, LINKS, lookFrom({ templates }));
const everywhere = (source, draft) =>
  render({ subject: source, text: source, html: source }, draft);

test.each([
  "{{ event.title }}",
  "{{ event.title | escape }}",
  "{{ event.title | escape_once | escape }}",
  "{{ event.title | raw }}",
  "{{ event.data.note }}",
  "{% echo subject %}",
  "{% cycle event.title, 'b' %}",
  "{% liquid\n assign t = events | map: 'title'\n echo t %}",
  "{% capture t %} {{ event.title }} {% endcapture %}{{ t | strip }}",
  "{% if event.title contains '& Jerry' %}{{ event.title | newline_to_br }}{% endif %}",
])("%j is literal in subject and text, and escaped once in HTML", (source) => {
  const draft = oneEvent({ title: AWKWARD_TITLE, data: { note: AWKWARD_TITLE } });
  expect(everywhere(`<i>${source}</i>`, draft)).toEqual({
    subject: `<i>${AWKWARD_TITLE}</i>`,
    text: `<i>${AWKWARD_TITLE}</i>`,
    html: `<i>${ESCAPED_TITLE}</i>`,
  });
});

test("a template's own markup stays markup, wherever it goes", () => {
  const html = `{% capture row %}<p class="a">{{ event.body | newline_to_br }}&nbsp;</p>{% endcapture -%}
    {{ row }}{% raw %}<b>{{ x }}</b>{% endraw %}`;
  expect(render({ html }, oneEvent({ title: "T", body: "1 < 2\n3" })).html).toBe(
    '<p class="a">1 &lt; 2<br>\n3&nbsp;</p><b>{{ x }}</b>',
  );
});

test("no character of an event becomes markup", () => {
  const title = String.fromCodePoint(...Array.from({ length: 32 }, (_, index) => 0xfdd0 + index));
  const draft = oneEvent({ title, data: title });
  expect(render({ html: "{{ event.title }}{{ event.data }}" }, draft).html).not.toMatch(/[<>&"']/);
  const tags = (one) => render({ html: "{{ content }}" }, one).html.match(/</g).length;
  expect(tags(draft)).toBe(tags(oneEvent({ title: "Plain" })));
});

test("a subject is one line", () => {
  const draft = oneEvent({ title: "T", body: "a\r\nBcc: eve@example.com" });
  expect(render({ subject: "\n{{ event.body }}\n" }, draft).subject).toBe("a Bcc: eve@example.com");
});

test("a recap's variables", () => {
  const text = `{{ brand.name }} {{ count }} {{ unlisted }} {{ stream }} {{ reason }} {{ to }}
{% for type in types %}{{ type.name }}={{ type.count }} {% endfor %}{{ events | sum: "count" }}
{{ events[1].actor }} {{ events[1].time }} {{ events[1].at | date: "%H:%M" }} {{ timeZone }}
{{ links.unsubscribe }}`;
  expect(render({ text }).text).toBe(`Acme 4999 875 default rate-fell ann@example.com
like=4120 comment=612 follow=267 4124
Bo 14:02:10 14:02 Europe/Paris
${LINKS.unsubscribe}`);
});

test("a template can wrap the default, or leave an email to it", () => {
  const plain = render({});
  const wrapped = render({ html: "<main>{{ content }}</main>", text: "Hi!\n{{ content }}" });
  expect(plain.html).toContain(wrapped.html.slice("<main>".length, -"</main>".length));
  expect(wrapped.html).toContain(render({ html: "{{ chart }}" }).html);
  expect(`Hi!\n${plain.text}`).toContain(wrapped.text);
  expect(everywhere("{% if event %}Only for one{% endif %}\n")).toEqual(plain);
});

test("the manual's example works", () => {
  const manual = readFileSync(new URL("../../docs/email.md", import.meta.url), "utf8");
  const look = lookFrom(JSON.parse(/```json\n([^`]+)```/.exec(manual)[1]));
  const { subject, html, warning } = renderEmail(storm(), LINKS, look);
  expect([subject, warning]).toEqual(["[Acme] 4,999 events in 50 seconds", undefined]);
  expect(html).toContain(`href='${LINKS.unsubscribe}'`);
});

test.each([
  ["{% if count %}", "not closed"],
  ["{{ count ", "not closed"],
  ["{{ count | shout }}", "undefined filter: shout"],
  ["{{ subject | base64_decode }}", "undefined filter: base64_decode"],
  ["{{ titel }}", "titel is not a variable"],
  ["{% include 'package.json' %}", 'tag "include" not found'],
  ["{% render 'package.json' %}", 'tag "render" not found'],
  ["{% layout 'package.json' %}", 'tag "layout" not found'],
  ["{% liquid\n include 'package.json' %}", 'tag "include" not found'],
  ["x".repeat(50_001), "must be at most 50000 characters"],
])("template %# is refused with the settings: %s", (html, complaint) => {
  expect(() => lookFrom({ templates: { html } })).toThrow(
    new RegExp(`^templates.html .*${complaint}`),
  );
});

const loops = (body) =>
  `{% assign n = (1..1000) %}{% for a in n %}{% for b in n %}${body}{% endfor %}{% endfor %}`;
const doubling = (step) => `{% assign s = "ab" %}{% for i in (1..40) %}${step}{% endfor %}{{ s }}`;

test.each([
  [loops(""), "took over 50000 steps"],
  [loops("0123456789"), "made over 200000 characters"],
  ["{% tablerow a in (1..900) %}{% for b in (1..900) %}{% endfor %}{% endtablerow %}", "steps"],
  ["{% for a in (1..999999999) %}{% endfor %}", "memory alloc limit"],
  [doubling("{% assign s = s | append: s %}"), "memory alloc limit"],
  [doubling("{% capture s %}{{ s }}{{ s }}{% endcapture %}"), "made over 200000 characters"],
  ["{% for a in (1..9000) %}0123456789{% endfor %}", "the email would be over 80 KB"],
])("%s falls back to the default, and says why", (html, problem) => {
  expect(render({ subject: "Kept", html })).toEqual({
    ...render({}),
    subject: "Kept",
    warning: expect.stringMatching(`^templates.html failed, so the default was used: .*${problem}`),
  });
});

test("a template is given shorter lists before it is given up", () => {
  const facts = Array.from({ length: 200 }, (_, key) =>
    line(1, excerpt({ fact: { key: `${key}`, value: 1 } })),
  );
  const html = `{{ unlisted }}{% for fact in facts %}${"x".repeat(500)}{% endfor %}`;
  const rendered = render({ html }, draftOf({ facts, email: { count: 200 } }));
  expect(rendered.html).toBe(`150${"x".repeat(50 * 500)}`);
  expect(rendered.warning).toBeUndefined();
});

test("the brand's name is the sender's unless it is set, and its colour is checked", () => {
  expect(lookFrom({}).brand.name).toBe("Acme");
  expect(lookFrom({}, "notify@acme.example").brand.name).toBe("");
  const brand = { name: "Zed", color: "#F80" };
  expect(lookFrom({ brand }).brand).toEqual({ name: "Zed", color: "#FF8800" });
  expect(() => lookFrom({ brand: { color: "red;top:0" } })).toThrow("brand.color must be a colour");
});
