// Logs hold secrets. Each pattern starts at a fixed text or a word's start, so its work is linear.

const MASK = "[secret]";
const NAME =
  "passw(?:or)?d|passphrase|secret|token|(?:api|access|private|secret)[-_]?key|authorization|cookie";

/** What the first group holds stays. */
const LABELLED = [
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  /(\bBearer +)(?![a-z]{1,15}(?![\w~+/=-]|\.\w))[\w.~+/=-]+/gi,
  /(authorization\\?["']?[:=] ?\\?["']?[a-z]+ )(?!\[secret])[^\s"'\\]+/gi,
  new RegExp(String.raw`((?:${NAME})\\?["']? ?[:=] ?\\?(["']))(?:\\[^"']|(?!\2)[^\\\n])+`, "gi"),
  // After "token: " come words as often as a token, as in "Invalid token: expired".
  new RegExp(
    String.raw`((?:${NAME})(?:=|: ?(?=[^\s\d]{0,40}\d))|(?:passw(?:or)?d|cookie): ?)(?!\[secret]|Bearer |Basic )[^\s"'&\\]+`,
    "gi",
  ),
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g,
];

const KEYS = new RegExp(
  String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)|(?<![\w-])(?:${[
    String.raw`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, // A JSON Web Token
    "A[KS]IA[A-Z0-9]{16}", // AWS
    String.raw`AIza[\w-]{35}`, // Google
    String.raw`(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[^\W_]{36})|sk-(?=[a-z-]{0,20}[A-Z\d]))[\w-]{20,}`, // GitHub, GitLab, npm, OpenAI
    String.raw`(?:[sr]k_(?:live|test)_|whsec_|xox[a-z]-)[\w+/=-]{10,}`, // Stripe, Svix, Slack
    String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`, // SendGrid
  ].join("|")})`,
  "g",
);
const MAY_BE_LABELLED = new RegExp(`${NAME}|bearer|/`, "i");
const SECRET_FIELD = new RegExp(`(?:${NAME})$`, "i");

export function masked(text: string): string {
  if (!MAY_BE_LABELLED.test(text)) return text.replace(KEYS, MASK);
  return LABELLED.reduce(
    (rest, pattern) => rest.replace(pattern, `$1${MASK}`),
    text.replace(KEYS, MASK),
  );
}

/** A value of a structured record, whose name may say that it is a secret. */
export function maskedField(name: string, value: unknown): unknown {
  if (SECRET_FIELD.test(name)) return MASK;
  if (typeof value === "string") return masked(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskedField("", item));
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, maskedField(key, inner)]),
  );
}
