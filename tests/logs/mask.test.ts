import { expect, test } from "vitest";
import { masked } from "../../js/service/logs/mask.ts";

const RANDOM = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cD0fG1hJ";

// The line, with $ for the secret, and the secret.
test.for([
  ["Authorization: Bearer $ was refused", "a1.b2-c3"],
  ["sent bearer $", "abcdefghijklmnopqrstuvwx"],
  ['{"authorization":"$"}', "Basic YW5uOnB3"],
  ["Authorization: Basic $", "YW5uOnB3"],
  ["No route to postgres://app:$@db:5432/shop", "p@ss:w0rd"],
  ["Invalid URL postgres://app:$@db/shop", "a/b+c"],
  ["Cookie: $", "theme=dark; session=abc"],
  ["ran mysql --password $ shop", "hunter"],
  ["password = $", "hunter"],
  ['{"password"=>"$"}', "hunter"],
  ["Server=db;Uid=app;Pwd=$", "hunter"],
  ["SMTP_PASS=$", "hunter"],
  ["AccountName=a;AccountKey=$", "abc=="],
  ["GET /a?X-Amz-Signature=$&b=1", "abc"],
  ["redis://:$@cache", "hunter"],
  ["GET /a?access_token=$&page=2", "abc"],
  ["DB_PASSWORD=$ ./run", "hunter"],
  ["password: $", "hunter"],
  ["X-Api-Key: $", "abc123"],
  ['{"client_secret": "$", "id": 7}', "two words"],
  ["{'password': '$'}", 'a"b'],
  [String.raw`body="{\"token\":\"$\"}"`, "abc"],
  ["posting to https://hooks.slack.com/services/$ failed", `T01/B01/${RANDOM}`],
  ["read $ from disk", "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----"],
  ...[
    "ghp_",
    "github_pat_",
    "glpat-",
    "npm_a",
    "sk-proj-",
    "sk_live_",
    "whsec_",
    "xoxb-",
    "AIza",
  ].map((start) => ["bad key $.", start + RANDOM]),
  ["as $,", `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
  ["with $", `eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`],
  ["with $", `SG.${RANDOM}.${RANDOM}`],
])("masks the secret in %j", ([line, secret]) => {
  const safe = line.replace("$", "[secret]");
  expect([masked(line.replace("$", secret)), masked(safe)]).toEqual([safe, safe]);
});

test.for([
  "Invalid token: expired",
  "Missing bearer token.",
  "Failed password for root from 192.0.2.1",
  "https://shop.example:8443/users/ann@example.com",
  "ann : TTY=pts/0 ; PWD=/home/ann ; USER=root",
  "--password is required",
  "max_tokens=4096 in task-runner-with-a-long-name-7",
])("leaves %j alone", (line) => {
  expect(masked(line)).toBe(line);
});
