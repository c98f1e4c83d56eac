// What the tests of categories, transactional mail, events for later and the bell have in common.
import { ANN, DAY } from "./world.ts";

export const CONFIG = {
  categories: {
    mentions: { label: "Mentions", types: ["mention"], deliver: { email: "now" } },
    comments: { label: { en: "Comments", de: "Kommentare" }, types: ["comment.*"] },
    likes: {
      label: { en: "Likes", de: "Gefällt mir" },
      types: ["like"],
      deliver: { email: "weekly" },
    },
    follows: { types: ["follow"], deliver: { email: "weekly" } },
    security: { types: ["password_reset"], transactional: true },
  },
};
export const WITH_BELL = { ...CONFIG, destinations: { bell: { channel: "feed" } } };
export const PATH = `/v1/accounts/${ANN}`;

export function helpersFor(world) {
  let count = 0;
  return {
    event: (type, fields = {}) => ({
      ...{ account: ANN, id: `e${++count}`, type, title: `A ${type}, number ${count}` },
      ...fields,
    }),
    /** To the next Monday's 00:00 in UTC. */
    toMonday: () => world.advance(7 * DAY - ((Date.now() + 3 * DAY) % (7 * DAY))),
    open: (url) => world.http("GET", url, undefined, { authorization: "" }),
    async submit(url, form) {
      const response = await world.http("POST", url, String(new URLSearchParams(form)), {
        authorization: "",
        "content-type": "application/x-www-form-urlencoded",
      });
      await world.advance(0);
      return response;
    },
    async asBrowser(method, path, body?) {
      const { token } = await world.ok("POST", `${PATH}/feed-token`);
      const headers = { authorization: `Bearer ${token}` };
      const response = await world.http(method, `/v1/feed${path}`, body, headers);
      await world.advance(0);
      return response.body;
    },
    sent: () => world.mailbox.sent.map(({ reason, count }) => `${reason} ${count}`),
    link: (letter) =>
      new RegExp(`https:\\S+/${letter}/\\S+`).exec(world.mailbox.sent.at(-1).text)[0],
  };
}
