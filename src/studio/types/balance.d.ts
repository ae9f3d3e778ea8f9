// The reports of the Balance tab. Rust's side is in reports.rs.

interface Report {
  summary: {
    title: string;
    level: number | null;
    runs: number;
    win_rate: number;
    win_rate_ci: [number, number];
    never_ran: {
      kind: string;
      name: string;
      source: { file: string; line: number; text: string } | null;
      last_line?: number;
    }[];
  };
  win_rate: string;
  interval: string;
  rounds: string;
  hp_left: string;
  moves: string[][];
  falls: string[][];
  outliers: { name: string; seed: string; rounds: number }[];
  charts: import("../page/core/chart.js").ChartData[];
  /** The chart of win rates, with this report's one point. */
  by_level: import("../page/core/chart.js").ChartData;
}

interface FindingCard {
  heading: string;
  text: string;
  rules: string[];
  source: string | null;
  /** Null if no command would play the same party. */
  command: string | null;
  /** If one fight shows the finding, what `show` or `show_from_route` takes to open that fight. */
  example: Fields | null;
}

interface Verdict {
  /** What the review is doing, until it is whole. */
  stage: string | null;
  level_matters: boolean | null;
  players: [player: string, win_rate: string, interval: string, level_needed: string][];
  remarks: [string, string][];
  findings: FindingCard[];
}

interface ReportTable {
  title: string;
  /** One that begins with `#` is over numbers. */
  headings: string[];
  rows: string[][];
}

interface Playtest {
  /** What is being played, until the playtest is whole. */
  stage: string | null;
  styles: {
    style: string;
    name: string;
    finished: string;
    headline: string;
    tables: ReportTable[];
    findings: FindingCard[];
  }[];
  charts: import("../page/core/chart.js").ChartData[];
  notes: string[];
}
