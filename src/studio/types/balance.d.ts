// The reports of the Balance tab. Rust's side is in jobs.rs.

interface Report {
  summary: {
    title: string;
    level: number | null;
    runs: number;
    win_rate: number;
    win_rate_ci: [number, number];
    rounds: { counts: number[] };
    hp: { round: number; party: number[]; monsters: number[] }[];
    never_ran: { kind: string; name: string; source: { file: string; line: number } | null }[];
  };
  win_rate: string;
  interval: string;
  rounds: string;
  hp_left: string;
  moves: string[][];
  outliers: { name: string; seed: string; rounds: number }[];
}

interface Example {
  choice: Choice;
  player: string;
  first_win: boolean;
}

interface Verdict {
  level_matters: boolean;
  players: [string, string, string, string][];
  remarks: [string, string][];
  findings: { kind: string; text: string; command: string; example: Example | null }[];
}
