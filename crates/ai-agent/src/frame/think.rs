//! The second phase: trees run.

use ai_core::Trace;

use super::{Ai, entity_in, prefetch};
use crate::{Agent, Event, Happening, Host, Scene};

impl<E: Copy> Ai<E> {
    /// The second phase: delivers answers, ticks each tree and gathers its requests.
    pub fn think(&mut self, host: &mut impl Host<Entity = E>) {
        for (ticket, success) in self.mailbox.take_answers() {
            if let Some(agent) =
                entity_in(&self.entities, ticket.agent()).and_then(|entity| host.agent(entity))
            {
                agent.brain.answer(ticket, success);
                agent.wake();
            }
        }
        let (scene, groups) = (&self.scene, &self.ledger.groups);
        self.lanes.visit(host, prefetch::Thinking, |agent, lane| {
            // One that was spawned since the first phase waits for the next frame.
            let Some(id) = agent.id().filter(|&id| id == agent.faculties.id) else { return };
            #[allow(unused_mut, reason = "only senses and stats borrow it")]
            let mut tell = |what| lane.events.push(Event { agent: id, what });
            #[cfg(feature = "perception")]
            pass_on_percepts(agent, &mut tell);
            if agent.drowse.is_dozing {
                return;
            }
            if let Some(group) = agent.group.and_then(|group| groups.get(&group)) {
                group.share(&mut agent.brain);
            }
            #[cfg(feature = "stats")]
            tick_stats(agent, &mut lane.mirrors, &mut tell);
            tick(agent, scene, tell);
            if has_business(agent, scene) {
                lane.callers.push(id);
            }
        });
        self.serve_callers(host, Self::hear);
    }

    fn hear(&mut self, agent: &mut Agent) {
        self.mailbox.collect(&mut agent.brain);
        if let Some(group) = agent.group {
            self.ledger.groups.entry(group).or_default().collect(&mut agent.brain);
        }
        let faculties = &mut agent.faculties;
        #[cfg(feature = "perception")]
        faculties.stimuli.drain(..).for_each(|stimulus| self.scene.perception.emit(stimulus));
        #[cfg(feature = "nav")]
        if faculties.legs.review(&self.scene) {
            self.paths.join(faculties.id);
        }
        if std::mem::take(&mut faculties.usage.is_news) {
            self.scene.objects.enlist(faculties.id, faculties.usage.object);
        }
        #[cfg(feature = "eqs")]
        self.queries.take_orders(faculties);
    }
}

#[cfg(feature = "perception")]
#[inline]
fn pass_on_percepts(agent: &mut Agent, tell: &mut impl FnMut(Happening)) {
    for event in agent.faculties.observer.events() {
        agent.brain.wake_tasks();
        if agent.drowse.is_dozing {
            agent.drowse.wake();
        }
        tell(Happening::Perceived(*event));
    }
}

#[cfg(feature = "stats")]
#[inline]
fn tick_stats(
    agent: &mut Agent,
    recent: &mut crate::stat_keys::Recent,
    tell: &mut impl FnMut(Happening),
) {
    let Agent { brain, faculties, drowse, .. } = agent;
    if faculties.stats.iter().len() > 0 {
        faculties.stats.tick(drowse.owed);
        faculties.stat_keys.update(&faculties.stats, brain, recent);
        for (name, stat) in faculties.stats.iter_mut() {
            stat.take_events()
                .into_iter()
                .for_each(|event| tell(Happening::Stat(name.into(), event)));
        }
    }
}

#[inline]
fn tick(agent: &mut Agent, scene: &Scene, mut tell: impl FnMut(Happening)) {
    let Agent { brain, faculties, labels, drowse, .. } = agent;
    brain.tick_traced(std::mem::take(&mut drowse.owed), faculties, scene, |trace| match trace {
        Trace::Entered(label) => {
            labels.push(label.clone());
            tell(Happening::Entered(label));
        }
        Trace::Left(label, how) => {
            labels
                .iter()
                .rposition(|other| *other == label)
                .into_iter()
                .for_each(|at| _ = labels.remove(at));
            tell(Happening::Left(label, how));
        }
        _ => {}
    });
}

/// Whether it has anything for the shared state.
#[inline]
#[cfg_attr(not(feature = "nav"), expect(unused_variables, reason = "only legs look at the scene"))]
fn has_business(agent: &mut Agent, scene: &Scene) -> bool {
    let reasons = [
        agent.brain.has_mail() || agent.group.is_some() || agent.faculties.usage.is_news,
        #[cfg(feature = "perception")]
        !agent.faculties.stimuli.is_empty(),
        #[cfg(feature = "nav")]
        agent.faculties.legs.review(scene),
        #[cfg(feature = "eqs")]
        (agent.faculties.inquiries.is_news || !agent.faculties.marks.is_empty()),
    ];
    reasons.contains(&true)
}
