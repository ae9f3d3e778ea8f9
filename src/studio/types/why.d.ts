// Explanations, source lines and traces. Rust's side is in the session's replies.

interface Citation {
  file: string;
  line: number;
  part: "choice" | "hit" | "stat";
  reason: string;
}
interface Excerpt {
  file: string;
  line: number;
  lines: [number, string][];
}
interface Why {
  why: { reasons: string[]; misses: string[]; hits: { hit: Fields; reasons: string[] }[]; sources: Citation[] };
  sources: Excerpt[];
}

interface SourceView {
  /** Tells apart two views that show one line. */
  id: string;
  file: string;
  lines: [number, string][];
  cited?: number;
  unreached?: Set<number>;
}

interface Trace {
  file: string;
  line: number;
  count: number;
  runs: { round: number; turn: number; locals: { name: string; value: string }[] }[];
}
