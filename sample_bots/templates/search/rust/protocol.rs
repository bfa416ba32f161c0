//! Between the referee's JSON and swoop.rs. The fields are in docs/protocol.md.
#![allow(dead_code)] // the bot and its test each use a part

use crate::json::Json;
use crate::swoop::{Knowledge, Move, Rules};

/// 0 for null.
pub fn read_rank(json: &Json) -> u8 {
    json.source.parse().unwrap_or(0)
}

pub fn read_cards(cards: &Json) -> Vec<u8> {
    cards.items.iter().map(read_rank).collect()
}

pub fn read_rules(json: &Json) -> Rules {
    Rules {
        free_pickup: json["free_pickup"].source == "true",
        overfill: json["overfill"].source == "true",
        join_flip: json["join_flip"].source == "true",
        decks: json["decks"].source.parse().ok(),
        swoop_set: json["swoop_set"].integer() as u8,
        stall_moves: json["stall_moves"].integer() as u16,
        swoop_ranks: read_cards(&json["swoop_ranks"]).iter().map(|rank| 1 << rank).sum(),
    }
}

pub fn read_move(json: &Json) -> Move {
    let number = |key| json[key].integer() as u8;
    match json["kind"].text() {
        "play" => Move::Play { rank: number("rank"), hand: number("hand"), face_up: number("face_up") },
        "flip" => Move::Flip,
        "pickup" => Move::Pickup,
        _ => Move::Done,
    }
}

pub fn follow(knowledge: &mut Knowledge, event: &Json, hello: &Json) {
    match event["type"].text() {
        "deal" => {
            let face_up: Vec<_> = event["face_up"].items.iter().map(read_cards).collect();
            let (me, first) = (hello["seat"].integer() as usize, event["first"].integer() as usize);
            let hand = read_cards(&event["hand"]);
            *knowledge = Knowledge::new(read_rules(&hello["rules"]), me, first, &hand, &face_up);
        }
        "move" => {
            let choice = read_move(&event["move"]);
            let flipped = if choice == Move::Flip { read_rank(&event["flipped"]) } else { 0 };
            knowledge.moved(event["seat"].integer() as usize, choice, flipped);
        }
        _ => {}
    }
}

/// Play one match on stdin and stdout, with a bot that is made from `hello`.
pub fn serve<Bot>(new: fn(&Json) -> Bot, choose: fn(&mut Bot, &Knowledge) -> Move) {
    let mut requests = std::io::stdin().lines().map(|line| Json::parse(&line.unwrap()));
    let hello = requests.next().expect("hello");
    let mut bot = new(&hello);
    let mut knowledge = Knowledge::default();
    println!(r#"{{"id":0,"type":"ready"}}"#); // it flushes at a newline
    for request in requests {
        let mut reply = r#""type":"bye""#.to_string();
        if request["type"].text() == "turn" {
            for event in &request["events"].items {
                follow(&mut knowledge, event, &hello);
            }
            let choice = choose(&mut bot, &knowledge);
            reply = match request["legal"].items.iter().find(|legal| read_move(legal) == choice) {
                Some(legal) => format!(r#""type":"move","move":{}"#, legal.source),
                None => format!(r#""type":"error","message":"{:?} is not legal""#, choice),
            };
        }
        println!(r#"{{"id":{},{}}}"#, request["id"].source, reply);
    }
}
