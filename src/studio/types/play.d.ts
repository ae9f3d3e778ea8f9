// A fight as the page draws it. Rust's side is in view.rs.

interface Fight {
  round: number;
  awaiting: string | null;
  outcome: string | null;
  seed: string;
  status: { title: string; level: number | null; actors: Actor[]; lines: string[] };
  places: Place[];
  orders: Fields[];
  log: Line[];
  course: { points: Point[]; present: number };
  stand_ins: string | null;
}

interface Countdown {
  name: string;
  left: number | null;
  stacks?: number;
}

interface Actor {
  id: string;
  name: string;
  side: "party" | "monsters";
  alive: boolean;
  fled: boolean;
  hp: number;
  max_hp: number;
  mp: number;
  max_mp: number;
  pools: [string, number][];
  phase: number;
  phase_name: string | null;
  charging: string | null;
  order: string | null;
  statuses: Countdown[];
  cooldowns: Countdown[];
  labels: [string, string][];
}

interface Place {
  id: string;
  x: number;
  y: number;
}
interface Line {
  event: Fields;
  depth: number;
  text: string | null;
}

interface Point {
  round: number;
  is_furthest: boolean;
  party: [number, number];
  monsters: [number, number];
  begun: string[];
  outcome: string | null;
  won: number | null;
  key: string;
}

interface Odds {
  win_rate: number;
  words: string;
}
interface Hint {
  action: Fields;
  name: string;
  rule: string | null;
}
