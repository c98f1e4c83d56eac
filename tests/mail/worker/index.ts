// Makes one attempt to send from inside workerd.
import { attempt } from "../sample.ts";

export default {
  async fetch(request) {
    const { url, email } = await request.json();
    return Response.json(await attempt(url, email));
  },
};
