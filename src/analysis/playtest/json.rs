//! A report as `--json` prints it. Each share or mean `x` has its interval in `x_ci`.

use serde_json::{Value, json};

use super::Report;
use super::tally::{BoutTally, Conditions, Share, mean_of_parts};
use crate::analysis::sim::Mean;
use crate::engine::route::Errand;

fn put_share(object: &mut Value, key: &str, share: Share) {
    let is_known = share.of > 0;
    object[key] = if is_known { json!(share.share()) } else { Value::Null };
    object[format!("{key}_ci")] = if is_known { json!(share.interval()) } else { Value::Null };
}

fn put_mean(object: &mut Value, key: &str, Mean { mean, error }: Mean) {
    object[key] = json!(mean);
    object[format!("{key}_ci")] = json!(mean.zip(error).map(|(mean, error)| (mean - error, mean + error)));
}

fn put_conditions(object: &mut Value, conditions: &Conditions) {
    put_mean(object, "level", mean_of_parts(conditions.level));
    put_mean(object, "hp", mean_of_parts(conditions.hp));
    put_mean(object, "mp", mean_of_parts(conditions.mp));
    put_mean(object, "gold", conditions.gold.mean());
    object["items"] = conditions.items().map(|(item, count)| (item, json!(count.mean))).collect();
    object["items_ci"] = conditions
        .items()
        .map(|(item, count)| {
            (item, json!(count.mean.zip(count.error).map(|(mean, error)| (mean - error, mean + error))))
        })
        .collect();
}

impl Report {
    pub(crate) fn to_json(&self) -> Value {
        let tally = &self.tally;
        let mut report =
            json!({ "route": self.route().key, "style": self.style(), "player": self.played_by, "runs": tally.runs });
        put_share(&mut report, "finished", tally.finished_share());
        put_mean(&mut report, "wipes", tally.wipes.mean());
        report["stops"] = (0..tally.stops.len()).map(|stop| self.stop_json(stop)).collect();
        put_share(&mut report["end"], "reached", tally.share_of_runs(tally.end.count()));
        put_conditions(&mut report["end"], &tally.end);

        let mut rewards = Vec::new();
        for (name, seen) in &tally.rewards {
            let stop = seen.usual_stop().map(|stop| &self.route().stops[stop].name);
            let mut reward = json!({ "level": name.level, "hero": name.hero, "name": name.name, "stop": stop });
            put_share(&mut reward, "earned", tally.share_of_runs(seen.earned()));
            rewards.push(reward);
        }
        report["rewards"] = rewards.into();
        report["findings"] = json!(self.findings);
        if let Some((rival, moved)) = &self.rival {
            report["vs"] = rival.to_json();
            report["moved"] = json!(moved);
        }
        if !self.worth.is_empty() {
            report["worth"] = json!(self.worth);
        }
        report
    }

    fn stop_json(&self, index: usize) -> Value {
        let (stop, seen) = (&self.route().stops[index], &self.tally.stops[index]);
        let mut object = json!({ "name": stop.name, "kind": stop.errand.kind() });
        put_share(&mut object, "reached", self.tally.share_of_runs(seen.reached()));
        put_share(&mut object, "wiped", seen.wiped_share());
        put_conditions(&mut object, &seen.arrival);
        match &stop.errand {
            Errand::Walk { .. } => {
                put_mean(&mut object, "fights", seen.fights.mean());
                object["encounters"] = seen.bouts.values().map(encounter_json).collect();
            }
            Errand::Fight { lineup, .. } => {
                object["intended_level"] = json!(lineup.stated_level());
                object["player"] = self.boss_played_by(index, lineup).into();
                if let Some(bouts) = seen.bouts.get(&lineup.key) {
                    put_bouts(&mut object, bouts);
                }
            }
            _ => return object,
        }
        put_share(&mut object, "dry", seen.dry.of(seen.reached()));
        put_share(&mut object, "gave_up", seen.gave_up.of(self.tally.runs));
        put_mean(&mut object, "scaling", seen.mean_scaling());
        object
    }
}

fn put_bouts(object: &mut Value, bouts: &BoutTally) {
    put_share(object, "win_rate", bouts.win_share());
    put_mean(object, "hp_lost", mean_of_parts(bouts.hp_lost));
    put_mean(object, "rounds", bouts.rounds.mean());
}

fn encounter_json(bouts: &BoutTally) -> Value {
    let mut object = json!({ "fight": bouts.lineup.key, "name": bouts.lineup.title(), "met": bouts.met.count });
    put_share(&mut object, "wiped", bouts.wipes.of(bouts.met.count));
    put_bouts(&mut object, bouts);
    object
}
