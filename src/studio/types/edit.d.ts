// What the sliders and the editors show. Rust's side is in edit/.

interface Slider {
  path: string;
  owner: string | null;
  name: string;
  value: number;
  min: number;
  max: number;
  step: number;
  has_file: boolean;
}

type Path = (string | number)[];
interface Change {
  path: Path;
  value: unknown;
}

interface Monster {
  key: string;
  name: string;
  base: string;
  swings: string[];
  swings_are_stand_ins: boolean;
  script: Fields | null;
  is_scripted_in_lua: boolean;
}

interface Art {
  key: string;
  written: Fields;
  collisions: string[];
}

interface Data {
  stamps: Stamps;
  monsters: Monster[];
  spells: Row[];
  heroes: Row[];
  target_rules: string[];
  statuses: string[];
  lines: string[];
  xp_curve: Fields | null;
  exp: { loaded: number[]; original: number[] } | null;
  arts: Art[];
  built_in_arts: Row[];
  lua: { file: string; text: string }[];
}
