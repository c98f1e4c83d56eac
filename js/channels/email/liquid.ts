// Liquid, with no files, with limits that read no clock, and with escaping that cannot be undone.
import { type Emitter, Liquid, type Template, Tokenizer, TokenKind, toValue } from "liquidjs";
import { WorkBudget } from "../../core/work-budget.ts";
import { type FilterHandler, meteredContext, payForTag } from "./liquid-work.ts";

export const TEMPLATE_LIMITS = {
  characters: 50_000,
  /** One for each tag, value and stretch of text, each time it is reached in making one email. */
  steps: 50_000,
  /** Of the output, and of each `capture`. */
  outputCharacters: 200_000,
  /** Characters and items that its filters and ranges make, in all. */
  allocations: 2_000_000,
};

/** For all the parts of one email, and all the tries that it takes to make it fit. */
export class TemplateBudget {
  readonly work = new WorkBudget();
  #steps = 0;

  step(count: number): void {
    this.#steps += count;
    if (this.#steps > TEMPLATE_LIMITS.steps)
      throw new Error(`took over ${TEMPLATE_LIMITS.steps} steps`);
  }
}

/** Whether a template's failure, as worded here or by Liquid, was that of passing a limit. */
export const isOverLimit = (problem: string): boolean =>
  /(took|made|would be) over \d|memory alloc limit/.test(problem);

const FILE_TAGS = ["include", "render", "layout", "block"];
// Any other could loop uncounted, read the clock or chance, or decode a value into markup.
const FILTERS = new Set(
  `abs append at_least at_most capitalize ceil compact concat date default divided_by downcase find
  first floor group_by join json last lstrip map minus modulo plus prepend reject remove remove_first
  remove_last replace replace_first replace_last reverse round rstrip size slice sort sort_natural
  split strip strip_html strip_newlines sum times truncate truncatewords uniq upcase url_encode
  where`.split(/\s+/),
);
/** Accepted out of habit. They have nothing to do. */
const ESCAPING_FILTERS = ["escape", "escape_once", "raw"];

// While an HTML template runs, its own markup is spelt with Unicode noncharacters, which no value
// may hold. Escaping the result then touches the values alone, and once, whatever they went through.
const SPECIAL = `<>&"'`;
const STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4";
const ENTITIES = ["&lt;", "&gt;", "&amp;", "&quot;", "&#39;"];
const SPECIALS = new RegExp(`[${SPECIAL}]`, "g");
const ANY_STAND_IN = new RegExp(`[${STAND_INS}]`, "g");

const asMarkup = (markup: string): string =>
  markup
    .replace(ANY_STAND_IN, "")
    .replace(SPECIALS, (one) => STAND_INS.charAt(SPECIAL.indexOf(one)));

const escapeValues = (output: string): string =>
  output
    .replace(SPECIALS, (one) => ENTITIES[SPECIAL.indexOf(one)] ?? "")
    .replace(ANY_STAND_IN, (one) => SPECIAL.charAt(STAND_INS.indexOf(one)));

/** For the `date` filter. */
interface Place {
  timeZone: string;
  locale: string;
}

/** Throws if it does not parse. */
export function parseLiquid(source: string): Template[] {
  return createEngine({ timeZone: "UTC", locale: "en" }, "\n").parse(source);
}

export function renderLiquidText(
  source: string,
  values: object,
  place: Place,
  budget: TemplateBudget,
): string {
  return renderOnce(createEngine(place, "\n"), source, values, budget);
}

/** `markup` holds variables that are HTML already. */
export function renderLiquidHtml(
  source: string,
  values: object,
  markup: Record<string, string>,
  place: Place,
  budget: TemplateBudget,
): string {
  const engine = createEngine(place, asMarkup("<br>\n"));
  const marked = new Tokenizer(source)
    .readTopLevelTokens(engine.options)
    .map((token) => (token.kind === TokenKind.HTML ? asMarkup(token.getText()) : token.getText()));
  const scope = JSON.parse(JSON.stringify(values).replace(ANY_STAND_IN, ""));
  for (const [name, value] of Object.entries(markup)) scope[name] = asMarkup(value);
  return escapeValues(renderOnce(engine, marked.join(""), scope, budget));
}

function createEngine(place: Place, lineBreak: string): Liquid {
  const engine = new Liquid({
    templates: {},
    strictFilters: true,
    memoryLimit: TEMPLATE_LIMITS.allocations,
    timezoneOffset: place.timeZone,
    locale: place.locale === "en" ? "en-GB" : place.locale,
  });
  for (const name of FILE_TAGS) delete engine.tags[name];
  for (const name of Object.keys(engine.filters)) {
    if (!FILTERS.has(name)) delete engine.filters[name];
  }
  for (const name of ESCAPING_FILTERS) engine.registerFilter(name, (value) => value);
  engine.registerFilter("newline_to_br", function (value) {
    const text = textOf(value);
    this.context.memoryLimit.use(text.length * lineBreak.length);
    return text.replace(/\r?\n/g, lineBreak);
  });
  // Liquid's own trims with a pattern whose time is the square of a run of white space.
  const split = engine.filters.split as FilterHandler;
  engine.registerFilter("split", function (value, separator) {
    const isByWords = textOf(separator) === " ";
    return split.call(
      this,
      isByWords ? textOf(value).replace(/[ \t-\r]+/g, " ") : value,
      separator,
    );
  });
  return engine;
}

/** The limits stay on `engine`, which is then used up. */
function renderOnce(
  engine: Liquid,
  source: string,
  values: object,
  budget: TemplateBudget,
): string {
  const { work } = budget;
  // For the parsing.
  work.spend(source.length);
  // Every block and every turn of a loop goes through here.
  const renderBlock = engine.renderer.renderTemplates.bind(engine.renderer);
  engine.renderer.renderTemplates = (templates, context, emitter = boundedEmitter()) => {
    budget.step(Math.max(templates.length, 1));
    for (const template of templates) payForTag(template, work);
    return renderBlock(templates, context, emitter);
  };
  return engine.parseAndRenderSync(source, meteredContext(engine, values, work));
}

const textOf = (value: unknown): string => [toValue(value)].flat(Infinity).join("");

function boundedEmitter(): Emitter {
  return {
    buffer: "",
    write(value) {
      this.buffer += textOf(value);
      if (this.buffer.length > TEMPLATE_LIMITS.outputCharacters) {
        throw new Error(`made over ${TEMPLATE_LIMITS.outputCharacters} characters`);
      }
    },
  };
}
