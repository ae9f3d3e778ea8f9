// Explanations and source lines. Rust's side is in the session's replies.

interface Excerpt {
  file: string;
  lines: [number, string, boolean][];
}
interface Why {
  why: { reasons: string[]; misses: string[]; hits: { hit: Fields; reasons: string[] }[] };
  sources: Excerpt[];
}
