import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lookOf } from "../../js/channels/email/look-settings.ts";
import { renderEmail } from "../../js/channels/email/render.ts";
import { validate } from "../../js/core/schemas/validate.ts";
import { configSchema } from "../../js/service/api/schemas/settings.ts";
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
  const inside = (html) => /<div lang=[^>]+>(.+)<\/div>/s.exec(html)[1];
  expect(plain.html).toContain(inside(wrapped.html));
  expect(wrapped.html).toContain(inside(render({ html: "{{ chart }}" }).html));
  expect(`Hi!\n${plain.text}`).toContain(wrapped.text);
  expect(everywhere("{% if event %}Only for one{% endif %}\n")).toEqual(plain);
});

test("the manual's example works", () => {
  const manual = readFileSync(new URL("../../docs/email.md", import.meta.url), "utf8");
  const look = lookFrom(JSON.parse(/```json\n([^`]+)```/.exec(manual)[1]));
  const { subject, html, warning } = renderEmail(storm(), LINKS, look);
  expect([subject, warning]).toEqual([
    "[Acme] Eli started following you, and 4,998 more",
    undefined,
  ]);
  expect(html).toContain(`href='${LINKS.unsubscribe}'`);
});

test.each([
  ["{% if count %}", "not closed"],
  ["{{ count ", "not closed"],
  ["{{ count | shout }}", "undefined filter: shout"],
  ["{{ subject | base64_decode }}", "undefined filter: base64_decode"],
  ["{{ titel }}", "titel is not a variable"],
  ["{{ event.locale }}", "event.locale names no field; there are title, body"],
  ["{{ event['id'] }}", "names no field"],
  ["{{ event.title.text }}", "event.title.text names no field"],
  ["{{ links.unsubcribe }}", "there are all, alerts, unsubscribe, preferences"],
  ["{{ subject | append: brand.logo }}", "brand.logo names no field"],
  ["{{ events.title }}", "events.title names no field; there are first, last"],
  ["{{ events[0].group }}", "names no field"],
  ["{{ event.data[event.key] }}", "event.key names no field"],
  ["{% for e in events %}{% if e.urgent %}{% endif %}{% endfor %}", "e.urgent names no field"],
  ["{% for e in events %}{{ forloop.count }}{% endfor %}", "forloop.count names no field"],
  ["{% tablerow t in types %}{{ t.type }}{% endtablerow %}", "t.type names no field"],
  ["{% assign f = facts | sort: 'key' | first %}{{ f.name }}", "f.name names no field"],
  ["{{ events | map: 'account' }}", "map: 'account' names no field"],
  ["{% liquid\n assign g = events | group_by: 'type'\n echo g[0].items[0].id %}", "no field"],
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

test.each(["subject", "text"])("the chart, which is HTML, is refused in %s", (part) => {
  expect(() => lookFrom({ templates: { [part]: "{{ chart }}" } })).toThrow(
    "chart is not a variable",
  );
});

test.each([
  ["{{ events.size }} {{ events.last.title.size }} {{ events[-1].actor }}", "5 25 Gus"],
  ["{% assign key = 'actor' %}{{ events[1][key] }}", "Bo"],
  ["{% for event in types limit: 1 %}{{ event.name }} {{ forloop.index }}{% endfor %}", "like 1"],
  ["{% for pair in brand limit: 1 %}{{ pair[0] }}={{ pair.last }}{% endfor %}", "name=Acme"],
  ["{% assign x = types[0] %}{{ x.name }} {% assign x = events[1] %}{{ x.actor }}", "like Bo"],
  ["{% assign event = types.first %}{{ event.name }}", "like"],
  ["{% assign g = events | group_by: 'type' %}{{ g[1].name }} {{ g[1].items.size }}", "comment 2"],
  ["{{ events | where: 'data.any.depth' | size }} {{ events | map: 'type' | uniq | size }}", "0 3"],
  ["{% if events[1] == events[1] and events contains events.last %}same{% endif %}", "same"],
  ["{{ '  a \t b ' | split: ' ' | join: '+' }}", "a+b"],
])("%s is accepted, and gives %s", (text, expected) => {
  expect(render({ text }).text).toBe(expected);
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

describe("in a loop over an event's list", () => {
  const list = Array.from({ length: 2000 }, (_, index) => index);
  const data = {
    ...{ list, copy: list, hollow: list.map(() => []), rows: list.map((n) => ({ n })) },
    fields: Object.fromEntries(list.map((n) => [`k${n}`, n])),
    text: "a".repeat(20_000),
    near: `${"a".repeat(5000)}b${"a".repeat(5000)}`,
  };
  const draft = oneEvent({ title: "T", data });
  const inLoop = (tags) =>
    render({ text: `{% assign d = event.data %}{% for n in d.list %}${tags}{% endfor %}.` }, draft);

  test.each([
    "{% if d.copy contains n %}{% endif %}",
    "{% if d.list == d.copy %}{% endif %}",
    "{% if d.list > d.copy %}{% endif %}",
    "{% if d.fields == empty %}{% endif %}",
    "{% if d.text contains 'b' %}{% endif %}",
    "{% if (1..900) contains 0 %}{% endif %}",
    "{% case d.list %}{% when d.copy %}{% endcase %}",
    `{% case n %}{% when ${"-1,".repeat(1000)}-1 %}{% endcase %}`,
    "{% assign x = d.list | sum %}",
    "{% assign x = d.rows | find: 'n', -1 %}",
    "{% assign x = d.hollow | plus: 1 %}",
    "{% assign x = d.fields.size %}",
    "{% assign x = d.fields[d.list] %}",
    `{% assign x = event.at | date: '${"%B".repeat(30)}' %}`,
    "{% for m in d.list offset: 1 limit: 0 %}{% endfor %}",
    "{{ d.hollow }}",
    "{% if n < 9 %}{% if d.text contains d.near %}{% endif %}{% endif %}",
    "{% if n < 9 %}{% assign x = d.text | remove_last: d.near %}{% endif %}",
  ])("template %# runs out of work, and the default is sent", (tags) => {
    expect(inLoop(tags)).toEqual({
      ...render({}, draft),
      warning: expect.stringMatching(/^templates.text failed.*took over 1000000 units of work/),
    });
  });

  test("what does not walk the list is not charged for its length", () => {
    const tags = `{% assign size = d.list | size %}{% if d.list != empty and d.rows[n].n == 1999 %}
      {{- forloop.index }} of {{ size }}, {{ d.list | sum }}{% endif %}`;
    expect(inLoop(tags)).toMatchObject({ text: "2000 of 2000, 1999000." });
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
