// js/scripts/build-dashboard.js writes openapi.mjs, which is not committed.

/** The OpenAPI document as JSON, without `servers`. */
export const content: string;
