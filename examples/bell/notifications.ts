// The app's categories, tenants, accounts and events.
import { randomInt, randomUUID } from "node:crypto";
import {
  type Config,
  createSumbucket,
  type Send,
  type Sumbucket,
  type SumbucketEvent,
} from "sumbucket";
import { PEOPLE, type Person } from "./people.ts";

/** Short enough to watch. A real app would give people ten minutes or so. */
const EMAIL_WAIT = process.env.EMAIL_WAIT ?? "15s";
const REMINDER_DELAY = process.env.REMINDER_DELAY ?? "10s";
const STORM_LIKES = 50;

const config: Config = {
  categories: {
    mentions: {
      label: { en: "Mentions", de: "Erwähnungen" },
      types: ["mention"],
      deliver: { email: "now" },
    },
    comments: { label: { en: "Comments", de: "Kommentare" }, types: ["comment"] },
    likes: {
      label: { en: "Likes", de: "Gefällt mir" },
      types: ["like"],
      deliver: { email: "weekly" },
    },
    followers: {
      label: { en: "New followers", de: "Neue Follower" },
      types: ["follow"],
      deliver: { email: "weekly" },
    },
    security: { types: ["password_reset"], transactional: true },
  },
  destinations: {
    bell: { channel: "feed" },
    // What is seen behind the bell during this wait is not emailed.
    email: { policy: { minWait: EMAIL_WAIT, maxWait: EMAIL_WAIT } },
  },
};

/** sumbucket translates its own words. An event's title is the app's to translate. */
const TITLES = {
  en: {
    comment: "Bo commented on your post",
    mention: "Bo mentioned you",
    like: "Someone liked your post",
    follow: "Bo follows you",
    password_reset: "Your code to reset your password",
    reminder: "Take the bread out",
  },
  de: {
    comment: "Bo hat deinen Beitrag kommentiert",
    mention: "Bo hat dich erwähnt",
    like: "Jemandem gefällt dein Beitrag",
    follow: "Bo folgt dir",
    password_reset: "Dein Code zum Zurücksetzen des Passworts",
    reminder: "Hol das Brot aus dem Ofen",
  },
};

export async function startNotifications(url: string, send: Send): Promise<Sumbucket> {
  const sumbucket = await createSumbucket({
    url,
    send,
    config,
    data: ":memory:",
    secret: randomUUID(),
  });
  await sumbucket.putTenant("crumb", {
    from: "Crumb <hello@crumb.example>",
    brand: { color: "#b45309" },
  });
  await sumbucket.putTenant("gipfel", {
    from: "Gipfel <hallo@gipfel.example>",
    brand: { color: "#047857" },
  });
  for (const { id, tenant, locale } of PEOPLE)
    await sumbucket.update(id, { email: `${id}@example.com`, tenant, locale });
  return sumbucket;
}

/** By the value of each button. `text` is what Bo says. */
export function eventsOf({ id, locale }: Person, text: string): Record<string, SumbucketEvent[]> {
  const event = (type: keyof typeof TITLES.en, fields = {}): SumbucketEvent => ({
    ...{ account: id, type, title: TITLES[locale][type] },
    ...fields,
  });
  return {
    comment: [event("comment", { body: text })],
    mention: [event("mention", { body: text })],
    likes: Array.from({ length: STORM_LIKES }, (_, index) =>
      event("like", { actor: `fan${index + 1}` }),
    ),
    follow: [event("follow")],
    reset: [event("password_reset", { body: String(randomInt(100_000, 1_000_000)) })],
    remind: [event("reminder", { group: "reminders", delay: REMINDER_DELAY })],
  };
}
