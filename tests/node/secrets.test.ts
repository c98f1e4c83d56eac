import { expect, test } from "vitest";
import { keepOutOfLogs, withoutSecrets } from "../../js/runtime/secrets.ts";

test("each secret is masked once and whole, even one that holds another or is part of the mask", () => {
  keepOutOfLogs("secret", "a-secret-key");
  expect(withoutSecrets("a-secret-key, secret.")).toBe("[secret], [secret].");
});
