//! The ratios that the figures of one run come to.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

/// Reads back criterion's medians, but only those measured since `began`.
pub struct Summary {
    pub folder: PathBuf,
    pub began: SystemTime,
    /// How often each hook runs in a fight.
    pub calls: BTreeMap<&'static str, f64>,
}

impl Summary {
    fn nanoseconds(&self, benchmark: &str) -> Option<f64> {
        let file = self.folder.join(benchmark).join("new/estimates.json");
        file.metadata().ok()?.modified().ok().filter(|written| *written >= self.began)?;
        let estimates: serde_json::Value = serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
        estimates["median"]["point_estimate"].as_f64()
    }

    pub fn print(&self) {
        let both = |a: &str, b: &str| self.nanoseconds(a).zip(self.nanoseconds(b));
        for variant in ["toml", "lua", "timeline"] {
            let times = both(&format!("overhead/{variant}"), "overhead/native").zip(self.nanoseconds("floor/call"));
            if let Some(((scripted, native), call)) = times {
                let (extra, ratio) = ((scripted - native) / call, scripted / native);
                println!("overhead/{variant}: {extra:.0} bare calls more than native, {ratio:.2} times its time");
            }
        }
        if let Some((loaded, bare)) = both("identity/loaded", "identity/bare") {
            println!("identity/loaded: {:.3} times identity/bare", loaded / bare);
        }
        if let Some((reset, none)) = both("callback/reset", "callback/none") {
            println!("callback/reset: {:.0} ns a fight", reset - none);
        }
        for (hook, calls) in &self.calls {
            if let Some((hooked, reset)) = both(&format!("callback/{hook}"), "callback/reset") {
                println!("callback/{hook}: {:.0} ns a call, {calls:.0} calls a fight", (hooked - reset) / calls);
            }
        }
    }
}
