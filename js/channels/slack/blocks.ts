// A recap in Block Kit. Its body is rich text, which is never parsed: mrkdwn has no escape for `*`.

import { shortened } from "../../core/text.ts";
import { linkRow, type Paragraph, paragraphsOf } from "../recap/paragraphs.ts";
import type { Recap } from "../recap/recap.ts";
import { inert, runsOf, words } from "../recap/spans.ts";
import type { Words } from "../words/lookup.ts";

const HEADER_CHARACTERS = 150;
const TEXT_CHARACTERS = 3000;
const MAX_BLOCKS = 50;
/** Slack gives no figure for all blocks together, but is reported to refuse about 13,000. */
const BLOCKS_CHARACTERS = 12_000;

const STYLES = { bold: { bold: true }, muted: { italic: true }, code: { code: true } };
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

export function slackMessage(
  recap: Recap,
  linkedKinds: number,
  language: Words,
): object | undefined {
  const { heading } = recap;
  // A header cannot set an address as code.
  const isHeader = heading.length <= HEADER_CHARACTERS && inert(heading) === heading;
  const paragraphs = [
    ...paragraphsOf(recap, linkedKinds, language).flatMap(split),
    [linkRow(recap, language)],
  ];
  const blocks = [
    isHeader ? { type: "header", text: plainText(heading) } : richText([words(heading, "bold")]),
    context(recap.subheading),
    ...paragraphs.map(richText),
    ...(recap.brandName ? [context(recap.brandName)] : []),
  ];
  const fits =
    blocks.length <= MAX_BLOCKS &&
    JSON.stringify(blocks).length <= BLOCKS_CHARACTERS &&
    paragraphs.every((rows) => runsOf(rows).every(({ text }) => text.length <= TEXT_CHARACTERS));
  if (!fits) return undefined;
  return {
    // Shown in notifications.
    text: inert(recap.summary).replace(/[&<>]/g, (mark) => ENTITIES[mark] as string),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks,
  };
}

/** A long body takes several blocks. */
function split(rows: Paragraph): Paragraph[] {
  const parts: Paragraph[] = [];
  let room = 0;
  for (const row of rows) {
    const length = row.reduce((sum, { text }) => sum + text.length, 1);
    if (length > room && row.length > 0) {
      parts.push([]);
      room = TEXT_CHARACTERS;
    }
    parts.at(-1)?.push(row);
    room -= length;
  }
  return parts;
}

const plainText = (text: string) => ({ type: "plain_text", text, emoji: false });

const context = (text: string) => ({
  type: "context",
  elements: [plainText(shortened(inert(text), TEXT_CHARACTERS))],
});

function richText(rows: Paragraph): object {
  const elements = runsOf(rows).map(({ text, style, url }) => ({
    type: url ? "link" : "text",
    text,
    ...(url && { url }),
    ...(style && { style: STYLES[style] }),
  }));
  return { type: "rich_text", elements: [{ type: "rich_text_section", elements }] };
}
