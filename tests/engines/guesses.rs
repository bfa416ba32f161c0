// For each turn among the requests on stdin: a guess, as each seat's hand and mystery cards.
#[allow(dead_code)]
mod json;
mod protocol;
mod swoop;
use json::Json;

fn main() {
    let (mut hello, mut knowledge) = (Json::default(), swoop::Knowledge::default());
    let mut random = swoop::Random(1);
    for request in std::io::stdin().lines().map(|line| Json::parse(&line.unwrap())) {
        match request["type"].text() {
            "hello" => hello = request,
            "turn" => {
                for event in &request["events"].items {
                    protocol::follow(&mut knowledge, event, &hello);
                }
                let deal = knowledge.guess(&mut random);
                print!("[{},{},{}", deal.to_move, deal.quiet, deal.legal().len());
                for (seat, possible) in deal.seats[..deal.players].iter().zip(knowledge.possible) {
                    let cards = seat.hand[1..15].iter().chain(&seat.under);
                    let counts: String = cards.map(|count| format!(",{}", count)).collect();
                    print!(",[{},{}{}]", seat.left, possible, counts);
                }
                println!("]");
            }
            _ => {}
        }
    }
}
