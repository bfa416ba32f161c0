// A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.
//
// It reads one JSON request from each line of stdin, and writes one line in reply; the fields are
// in docs/protocol.md. A card is its rank: ace 1 to king 13, and joker 14. Debug with eprintln!.
mod json;
use json::Json;

fn times(cards: &Json, rank: i64) -> i64 {
    cards.items.iter().filter(|card| card.integer() == rank).count() as i64
}

fn param(hello: &Json, name: &str) -> f64 {
    let value = hello["params"].get(name);
    value.unwrap_or_else(|| panic!("bot.yaml has no parameter {}", name)).number()
}

fn score(choice: &Json, turn: &Json, hello: &Json) -> f64 {
    let (pile, rules) = (&turn["pile"], &hello["rules"]);
    match choice["kind"].text() {
        "play" => {}
        // A blind card is safe on a high pile or none.
        "flip" if pile.items.last().map_or(true, |top| top.integer() >= 12) => return 60.0,
        "flip" => return -2.0,
        _ => return -3.0,
    }
    let (rank, face_up) = (choice["rank"].integer(), choice["face_up"].integer());
    if times(&rules["swoop_ranks"], rank) > 0 {
        return param(hello, "swoop_card");
    }
    // Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
    let count = choice["hand"].integer() + face_up;
    let mut total = (3 * rank + count) as f64 + param(hello, "face_up") * face_up as f64;
    if times(pile, rank) + count >= rules["swoop_set"].integer() {
        total += param(hello, "swoop");
    }
    total
}

fn choose<'a>(turn: &'a Json, hello: &Json) -> &'a Json {
    let mut best = &turn["legal"].items[0];
    for choice in &turn["legal"].items {
        if score(choice, turn, hello) > score(best, turn, hello) {
            best = choice;
        }
    }
    best
}

fn main() {
    let mut hello = Json::default();
    for line in std::io::stdin().lines() {
        let request = Json::parse(&line.unwrap());
        let reply = match request["type"].text() {
            "hello" => {
                hello = request.clone();
                r#""type":"ready""#.to_string()
            }
            "turn" => format!(r#""type":"move","move":{}"#, choose(&request, &hello).source),
            _ => r#""type":"bye""#.to_string(),
        };
        println!(r#"{{"id":{},{}}}"#, request["id"].source, reply); // it flushes at a newline
    }
}
