// Importing this defines <sumbucket-feed> and <sumbucket-preferences>. On a server it does nothing.
import { SumbucketFeed } from "./element.ts";
import { SumbucketPreferences } from "./preferences.ts";

export { SumbucketFeed, SumbucketPreferences };

declare global {
  interface HTMLElementTagNameMap {
    "sumbucket-feed": SumbucketFeed;
    "sumbucket-preferences": SumbucketPreferences;
  }
}

const ELEMENTS = { "sumbucket-feed": SumbucketFeed, "sumbucket-preferences": SumbucketPreferences };
for (const [tag, element] of Object.entries(ELEMENTS)) {
  if (globalThis.customElements && !customElements.get(tag)) customElements.define(tag, element);
}
