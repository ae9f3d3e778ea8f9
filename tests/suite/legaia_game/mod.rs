//! Legaia as the game itself has it: its rules for a pack's arts, its players' saves, and its bundles.

mod pack_rules;
mod player_saves;
mod shipping;
