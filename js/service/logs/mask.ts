// Logs hold secrets. Each pattern starts at a fixed text or a word's start, so its work is linear.

const MASK = "[secret]";
const MOST_DEPTH = 16;
const NAME =
  "passw(?:or)?d|passphrase|(?<=[;_.])p(?:ass|wd)|secret|token|(?:api|access|account|private|secret)[-_]?key(?:_base)?|authorization|cookie|(?<=[?&-])sig(?:nature)?";

/** In these and the next, what the first group holds stays. */
const IN_URLS = [
  // A password with a slash makes a bad URL, which is just what an error prints.
  /(:\/\/[^\s:/@[]*:)(?:[^\s/]+|(?!\d+[/?#"',])[^\s@]{1,200})(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g,
];
const LABELLED = [
  /(\bcookie: ?)[\w.-]{1,100}=[^\s;"']*(?:; ?[\w.-]{1,100}=[^\s;"']*)*/gi,
  /(--(?:password|token|api-key) )(?!-|[a-z]{2,3} )[^\s"']+/g,
  /(\bBearer +)(?![a-z]{1,15}(?![\w~+/=-]|\.\w))[\w.~+/=-]+/gi,
  /(authorization\\?["']?[:=] ?\\?["']?[a-z]+ )(?!\[secret])[^\s"'\\]+/gi,
  new RegExp(
    String.raw`((?:${NAME})\\?["']? ?(?:=>|[:=]) ?\\?(["']))(?:\\[^"']|(?!\2)[^\\\n])+`,
    "gi",
  ),
  // After "token: " come words as often as a token, as in "Invalid token: expired".
  new RegExp(
    String.raw`((?:${NAME})(?:=(?!>)|(?:: ?| = )(?=[^\s\d]{0,40}\d))|(?:passw(?:or)?d|cookie)(?:: ?| = |": ?(?=\d)))(?!\[secret]|Bearer |Basic )[^\s"'&\\]+`,
    "gi",
  ),
];

const KEYS = new RegExp(
  String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z ]{0,40}-----|$)|(?<![\w-])(?:${[
    String.raw`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, // A JSON Web Token
    "A[KS]IA[A-Z0-9]{16}", // AWS
    String.raw`AIza[\w-]{35}`, // Google
    String.raw`(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[^\W_]{36})|sk-(?=[a-z-]{0,20}[A-Z\d]))[\w-]{20,}`, // GitHub, GitLab, npm, OpenAI
    String.raw`(?:[sr]k_(?:live|test)_|whsec_|xox[a-z]-)[\w+/=-]{10,}`, // Stripe, Svix, Slack
    String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`, // SendGrid
  ].join("|")})`,
  "g",
);
const MAY_BE_LABELLED = new RegExp(`${NAME}|bearer`, "i");
const SECRET_FIELD = new RegExp(`(?:${NAME}|^pass|^pwd)$`, "i");

export function masked(text: string): string {
  let rest = text.replace(KEYS, MASK);
  if (/[:.]\w*\//.test(text)) rest = IN_URLS.reduce(maskAfterLabel, rest);
  return MAY_BE_LABELLED.test(text) ? LABELLED.reduce(maskAfterLabel, rest) : rest;
}

// A function is faster here than "$1".
const maskAfterLabel = (text: string, pattern: RegExp): string =>
  text.replace(pattern, (_, label) => label + MASK);

/** A value of a structured record, whose name may say that it is a secret. */
export function maskedField(name: string, value: unknown, depth = 0): unknown {
  if (SECRET_FIELD.test(name)) return MASK;
  if (typeof value === "string") return masked(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth > MOST_DEPTH) return "…";
  if (Array.isArray(value)) return value.map((item) => maskedField("", item, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, maskedField(key, inner, depth + 1)]),
  );
}
