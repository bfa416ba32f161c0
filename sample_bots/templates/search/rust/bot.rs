// A Swoop bot that looks ahead. It guesses the hidden cards many times, plays each guess out under a
// rule of thumb, and makes the move that did best. Debug with eprintln!.
//
// Things to try: a better `score`; fewer guesses for moves that are plainly behind; plays that keep
// a card back (`each_legal`); playing to win the match and not the deal. Then: arena tune.
mod json;
mod protocol;
mod swoop;
use json::Json;
use swoop::{at, Deal, Knowledge, Move, Random};

struct Thumb {
    swoop_card: f64,
    late_swoop_card: f64,
    swoop: f64,
    cleared: f64,
    face_up: f64,
    card: f64,
    flip: f64,
    risk: f64,
    pickup: f64,
}

struct Bot {
    random: Random,
    thumb: Thumb,
    guesses: usize,
    trust: f64,
}

fn new(hello: &Json) -> Bot {
    let param = |name| hello["params"][name].number();
    let thumb = Thumb {
        swoop_card: param("swoop_card"),
        late_swoop_card: param("late_swoop_card"),
        swoop: param("swoop"),
        cleared: param("cleared"),
        face_up: param("face_up"),
        card: param("card"),
        flip: param("flip"),
        risk: param("risk"),
        pickup: param("pickup"),
    };
    let random = Random(hello["seed"].integer() as u64);
    Bot { random, thumb, guesses: param("guesses") as usize, trust: param("trust") }
}

/// The rule of thumb. In a playout the deal holds every card, so it must look at no hidden one.
fn score(thumb: &Thumb, deal: &Deal, choice: Move) -> f64 {
    let pile = deal.pile_size as f64;
    let (rank, hand, face_up) = match choice {
        Move::Play { rank, hand, face_up } => (rank, hand, face_up),
        Move::Flip => return thumb.flip - thumb.risk * pile * (13 - deal.top) as f64 / 13.0,
        _ => return thumb.pickup,
    };
    let mut total = thumb.face_up * face_up as f64;
    if deal.rules.is_swoop_card(rank) {
        let late = if deal.fewest_cards() <= 5 { thumb.late_swoop_card } else { 0.0 };
        return total + thumb.swoop_card + late + thumb.cleared * pile;
    }
    if deal.pile[at(rank)] + hand + face_up >= deal.rules.swoop_set {
        total += thumb.swoop + thumb.cleared * pile;
    }
    total + (3 * rank) as f64 + thumb.card * (hand + face_up) as f64
}

fn usual_move(thumb: &Thumb, deal: &Deal) -> Move {
    let (mut best, mut highest) = (Move::Done, f64::MIN);
    deal.each_fullest(|choice| {
        let worth = score(thumb, deal, choice);
        if worth > highest {
            (best, highest) = (choice, worth);
        }
    });
    best
}

fn choose(bot: &mut Bot, knowledge: &Knowledge) -> Move {
    let usual = usual_move(&bot.thumb, &knowledge.known);
    let mut margins = Vec::new();
    knowledge.known.each_fullest(|choice| margins.push((choice, if choice == usual { bot.trust } else { 0.0 })));
    if margins.len() == 1 || bot.guesses == 0 {
        return usual;
    }

    // Every move meets the same guesses, so luck cancels out between them. Their number is fixed,
    // and not set by the clock, so that a match can be played again exactly.
    for _ in 0..bot.guesses {
        let guess = knowledge.guess(&mut bot.random);
        for (choice, margin) in &mut margins {
            let mut deal = guess.clone();
            deal.step(*choice);
            deal.play_out(|now| usual_move(&bot.thumb, now));
            *margin += deal.margin(knowledge.me) / bot.guesses as f64;
        }
    }
    margins.into_iter().reduce(|best, other| if other.1 > best.1 { other } else { best }).unwrap().0
}

fn main() {
    protocol::serve(new, choose);
}
