import { timingSafeEqual } from "node:crypto";

/** Takes the same time wherever the two differ. */
export function sameSecret(given: string, expected: string): boolean {
  const [givenBytes, expectedBytes] = [Buffer.from(given), Buffer.from(expected)];
  const sameLength = givenBytes.length === expectedBytes.length;
  return timingSafeEqual(sameLength ? givenBytes : expectedBytes, expectedBytes) && sameLength;
}
