//! The runtime against a plain interpreter, and against itself across a save, on random trees; and
//! bodies against their lists.

use std::sync::atomic::{AtomicU32, Ordering};

use ai_core::testing::proptest::prelude::*;
use ai_core::testing::*;
use ai_core::{ActorId, Bodies, Ending, Keys, Node, Pose, Presence, Status, Team, Tree, Vec3};

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_runtime_matches_a_plain_interpreter(tree in basic_trees(), script in RandomTree::scripts()) {
        assert_matches_reference(&tree, &script);
    }

    #[test]
    fn a_save_and_restore_at_any_tick_changes_nothing(tree in trees(), script in RandomTree::scripts()) {
        let through_json = |saved| serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        assert_saves_change_nothing(&tree.tree(), &script, &Log::new(), &(), through_json);
    }

    #[test]
    fn starts_and_ends_pair_up_whatever_happens([first, second] in [trees(), trees()], script in RandomTree::scripts(), reload_at in 1..40usize) {
        let (mut log, mut ticks) = (Log::new(), 0);
        script.play(&first.tree(), &mut log, &(), |moment| {
            ticks += 1;
            if ticks == reload_at {
                moment.brain.set_tree(&second.tree());
            }
            Ok::<_, TestCaseError>(())
        })?;
        assert_paired(&log);
    }
}

#[test]
#[should_panic = "a save changed tick 0"]
fn a_task_that_keeps_its_state_outside_its_context_is_caught() {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    let task = Node::action(|_| Status::from(TICKS.fetch_add(1, Ordering::Relaxed) == 0));
    let script = Script(vec![Step { writes: Vec::new(), seconds: 1.0 }]);
    assert_saves_change_nothing(&Tree::new(Keys::new(), task).unwrap(), &script, &(), &(), |it| it);
}

#[test]
#[should_panic = "these never ended: {\"walk\": 1}"]
fn a_start_without_an_end_is_caught() {
    assert_paired(&[("walk", None), ("walk", Some(Ending::Success)), ("walk", None)]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn bodies_are_those_last_listed_whoever_comes_goes_or_changes_sides(
        frames in prop::collection::vec(prop::collection::btree_map(0..24u64, (0..3u8, 0..4u16), 0..24), 1..8),
    ) {
        let mut bodies = Bodies::new();
        // Ids that share their lowest bits are the hardest to look up.
        let (id, place) = (|number| ActorId(number * 16), |step| Vec3::X * f32::from(step) * 20.0);
        for (frame, before) in frames.iter().zip([&Default::default()].into_iter().chain(&frames)) {
            let presences: Vec<_> = frame.values().map(|&(_, team)| Presence::new(Team(team))).collect();
            let listed = frame.iter().zip(&presences).map(|((&number, &(step, _)), presence)| {
                (id(number), Pose::at(place(step)), presence)
            });
            bodies.update(1.0, listed.clone().rev());
            prop_assert!(bodies.all().iter().map(|body| (body.id, body.pose, &body.presence)).eq(listed));
            for number in 0..24 {
                let moved = |&(step, _): &(u8, u16)| place(step) - place(before.get(&number).map_or(step, |it| it.0));
                prop_assert_eq!(bodies.get(id(number)).map(|body| body.velocity), frame.get(&number).map(moved));
            }
            let mut found = Vec::new();
            bodies.each_near(place(1), 1.0, |body| found.push(body.id));
            found.sort();
            prop_assert!(frame.iter().filter(|(_, it)| it.0 == 1).map(|(&number, _)| id(number)).eq(found));
        }
    }
}
