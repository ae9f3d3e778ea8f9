//! What a menu shows beside an order: its cost in AP or MP, its item's count, and an art that lacks AP.

use serde_json::{Value, json};

use super::Retail;
use super::seat::{self, RetailActor};
use crate::battle::{Action, ActorId, AimedAction, Battle, OrderDetails, Steps};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::arrows::Arrows;
use crate::games::legaia::rules::catalog::ArtKind;
use crate::games::legaia::rules::terms::{ItemId, MAX_AP};

/// What an attack would be if the hero could pay for all of its arts.
struct Shortfall {
    name: String,
    ap_cost: i64,
}

impl Retail {
    /// `None` if the hero has the AP for all that `attack`'s arrows can make.
    fn shortfall(&self, battle: &Battle, id: ActorId, attack: &Action) -> Option<Shortfall> {
        let hero = &battle[id];
        let who = hero.who()?;
        let arrows = Arrows::unpacked(attack.subject);
        let whole = self.queue(hero, who, arrows, MAX_AP);
        if whole.tokens == self.queue(hero, who, arrows, hero.stats[seat::AP]).tokens {
            return None;
        }
        let mut aimed = AimedAction::untargeted(id, *attack);
        aimed.steps = Steps::from_slice(&whole.tokens);
        let name = self.content().label(Some(who), &aimed).name;
        Some(Shortfall { name, ap_cost: whole.ap_cost + whole.ap_refunded })
    }

    pub(super) fn details_of(&self, battle: &Battle, id: ActorId, order: &Value) -> Result<OrderDetails, String> {
        let action = battle.listed_action(id, order)?;
        let unit = if action.kind == action_kinds::ARTS { "AP" } else { "MP" };
        let cost = order["cost"].as_i64().filter(|cost| *cost > 0).map(|cost| format!("{cost} {unit}"));
        let mut details = OrderDetails { cost, ..OrderDetails::default() };
        if action.kind == action_kinds::ITEM {
            let party = self.party.borrow();
            let stack = party.bag.stacks().find(|stack| stack.item == action.subject as ItemId);
            details.count = stack.map(|stack| stack.count.into());
        } else if action.kind == action_kinds::ARTS
            && let Some(Shortfall { name, ap_cost }) = self.shortfall(battle, id, &action)
        {
            details.note = Some(format!("{name} {}", lack_of_ap(battle, id, ap_cost)));
        }
        Ok(details)
    }

    /// The arts whose arrows fit a hero's gauge, and that the hero has too little AP to perform.
    pub(super) fn arts_that_lack_ap(&self, battle: &Battle, id: ActorId) -> Vec<Value> {
        let hero = &battle[id];
        let Some(who) = hero.who() else { return Vec::new() };
        let bank = &self.content().arts[who];
        let known = self.known_arts(who);
        let mut orders = Vec::new();
        for art in bank.arts() {
            let is_on_offer = known.has(art.token) || matches!(art.kind, ArtKind::Super | ArtKind::Miracle);
            let attack = Action::new(action_kinds::ARTS, art.arrows.packed());
            if !is_on_offer || self.check(battle, id, &attack).is_err() {
                continue;
            }
            let is_performed_with = |ap| {
                let queue = self.queue(hero, who, art.arrows, ap);
                bank.performed(&queue.tokens).any(|performed| performed == art.token)
            };
            if !is_performed_with(MAX_AP) || is_performed_with(hero.stats[seat::AP]) {
                continue;
            }
            let Some(Shortfall { name, ap_cost }) = self.shortfall(battle, id, &attack) else { continue };
            let mut order = self.content().write_action(&attack);
            order.insert("kind".to_owned(), "attack".into());
            order.insert("name".to_owned(), name.into());
            order.insert("targets".to_owned(), json!([]));
            order.insert("reason".to_owned(), format!("it {}", lack_of_ap(battle, id, ap_cost)).into());
            orders.push(order.into());
        }
        orders
    }
}

fn lack_of_ap(battle: &Battle, hero: ActorId, ap_cost: i64) -> String {
    format!("needs {ap_cost} AP, and {} has {}", battle.name(hero), battle[hero].stats[seat::AP])
}
