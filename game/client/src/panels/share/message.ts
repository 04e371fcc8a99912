/** What is shared, as the text that leaves the page. */

export interface Message {
  /** Without the link. The first line must be true by itself, since later ones may be dropped. */
  text: string;
  /** The link's path and query on this instance. */
  path: string;
  /** For the player alone, about what the link holds. */
  note?: string;
}

const COMPOSE = "https://bsky.app/intent/compose?text=";
const LONGEST_POST = 300;

export const withLink = (text: string, link: string) => (text ? `${text}\n${link}` : link);

/** Code points are never fewer than graphemes, so they do where a browser cannot count those. */
function graphemes(text: string): number {
  const parts = "Segmenter" in Intl ? new Intl.Segmenter().segment(text) : text;
  return Array.from<unknown>(parts).length;
}

/**
 * The address of Bluesky's composer with the message in it. What is too long for a post loses whole
 * lines from its end, because half a sentence could drop a caveat. The link is never cut.
 */
export function composeUrl(text: string, link: string): string {
  const lines = text.split("\n");
  const post = () => withLink(lines.join("\n"), link);
  while (lines.length > 0 && graphemes(post()) > LONGEST_POST) lines.pop();
  // `encodeURIComponent` throws on a lone surrogate.
  return COMPOSE + encodeURIComponent(post().replace(/\p{Surrogate}/gu, "\ufffd"));
}
