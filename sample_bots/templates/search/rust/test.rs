// Holds swoop.rs to the referee's engine, on every move of some real matches. After `arena check`:
//
//     rustc --edition 2021 -o /tmp/test test.rs && arena export check --steps | /tmp/test
#[allow(dead_code)]
mod json;
mod protocol;
mod swoop;
use json::Json;
use protocol::{read_cards, read_move, read_rank, read_rules};
use swoop::{at, Deal, Rules, SLOTS};

fn read_deal(json: &Json, rules: Rules) -> Deal {
    let mut deal = Deal {
        rules,
        players: json["cards"].items.len(),
        to_move: read_rank(&json["to_move"]) as usize,
        must_beat: read_rank(&json["must_beat"]),
        may_join: read_rank(&json["may_join"]),
        quiet: json["quiet"].integer() as u16,
        over: json["to_move"].source == "null",
        ..Deal::default()
    };
    for card in read_cards(&json["pile"]) {
        deal.pile[at(card)] += 1;
        deal.pile_size += 1;
        deal.top = card;
    }
    for (seat, cards) in deal.seats.iter_mut().zip(&json["cards"].items) {
        let (face_up, mystery) = (read_cards(&cards["face_up"]), read_cards(&cards["mystery"]));
        for card in read_cards(&cards["hand"]) {
            seat.add_to_hand(card, 1);
        }
        for slot in 0..SLOTS {
            seat.fill_slot(slot, face_up[slot], mystery[slot]);
        }
    }
    deal
}

fn check(step: &Json) {
    let rules = read_rules(&step["rules"]);
    let mut deal = read_deal(&step["before"], rules);
    let legal: Vec<_> = step["legal"].items.iter().map(read_move).collect();
    assert_eq!(deal.legal(), legal, "It gets the legal moves wrong in:\n{}", step.source);
    deal.each_fullest(|choice| assert!(legal.contains(&choice), "{:?} is wrong in:\n{}", choice, step.source));

    deal.step(read_move(&step["move"]));
    let mut after = read_deal(&step["after"], rules);
    after.stalled = step["stalled"].source == "true";
    if after.over {
        after.to_move = deal.to_move;
        let points: Vec<_> = (0..deal.players).map(|seat| deal.points(seat) as i64).collect();
        let right: Vec<_> = step["points"].items.iter().map(Json::integer).collect();
        assert_eq!(points, right, "It gets the score wrong in:\n{}", step.source);
    }
    assert_eq!(deal, after, "It gets the position after the move wrong in:\n{}", step.source);
}

fn main() {
    let count = std::io::stdin().lines().map(|line| check(&Json::parse(&line.unwrap()))).count();
    assert!(count > 0, "It was given no steps.");
    println!("{} steps agree.", count);
}
