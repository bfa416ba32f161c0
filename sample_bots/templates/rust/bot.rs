// A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.
//
// It reads one JSON request from each line of stdin, and writes one line in reply; the fields are
// in docs/protocol.md. A card is its rank: ace 1 to king 13, and joker 14. Debug with eprintln!.
mod json;
use json::Json;

fn times(cards: &Json, rank: i64) -> i64 {
    cards.items.iter().filter(|card| card.integer() == rank).count() as i64
}

fn score(choice: &Json, turn: &Json, rules: &Json) -> i64 {
    let pile = &turn["pile"];
    match choice["kind"].text() {
        "play" => {}
        // A blind card is safe on a high pile or none.
        "flip" if pile.items.last().map_or(true, |top| top.integer() >= 12) => return 60,
        "flip" => return -2,
        _ => return -3,
    }
    let (rank, face_up) = (choice["rank"].integer(), choice["face_up"].integer());
    if times(&rules["swoop_ranks"], rank) > 0 {
        return -1; // keep it for when nothing else will go
    }
    // Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
    let count = choice["hand"].integer() + face_up;
    let swoops = times(pile, rank) + count >= rules["swoop_set"].integer();
    20 * swoops as i64 + 3 * rank + count + 2 * face_up
}

fn main() {
    let mut rules = Json::default();
    for line in std::io::stdin().lines() {
        let request = Json::parse(&line.unwrap());
        let reply = match request["type"].text() {
            "hello" => {
                rules = request["rules"].clone();
                r#""type":"ready""#.to_string()
            }
            "turn" => {
                let legal = request["legal"].items.iter();
                let best = legal.min_by_key(|choice| -score(choice, &request, &rules)).unwrap();
                format!(r#""type":"move","move":{}"#, best.source)
            }
            _ => r#""type":"bye""#.to_string(),
        };
        println!(r#"{{"id":{},{}}}"#, request["id"].source, reply); // it flushes at a newline
    }
}
