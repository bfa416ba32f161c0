//! The game of Swoop, under every option: its moves, its score, what a seat can know, and guesses at
//! the rest. It needs no crate. docs/reference/rules.md has the rules.
//!
//! A card is its rank: ace 1 to king 13, and joker 14. An array "by rank" holds a count of each, and
//! a set of ranks has a bit for each.
#![allow(dead_code)] // a bot need not use all of it

pub const RANKS: usize = 16; // a power of two, so that indexing by rank needs no check
pub const SLOTS: usize = 4;
pub const MOST_PLAYERS: usize = 8;
const HAND_SIZE: u8 = 11;
const ANY_RANK: u16 = (1 << 15) - 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub free_pickup: bool,
    pub overfill: bool,
    pub join_flip: bool,
    pub decks: Option<u8>,
    pub swoop_set: u8,
    pub stall_moves: u16,
    pub swoop_ranks: u16,
}

impl Rules {
    pub fn is_swoop_card(&self, rank: u8) -> bool {
        has(self.swoop_ranks, rank)
    }

    pub fn points(&self, rank: u8) -> i32 {
        if self.is_swoop_card(rank) { 50 } else { rank.min(10) as i32 }
    }

    pub fn ordinary_above(&self, rank: u8) -> u16 {
        ANY_RANK & !((2 << rank) - 1) & !self.swoop_ranks
    }

    pub fn in_pack(&self, rank: u8, players: usize) -> u8 {
        self.decks.unwrap_or((players as u8 + 1) / 2) * if rank == 14 { 2 } else { 4 }
    }
}

fn has(ranks: u16, rank: u8) -> bool {
    ranks >> rank & 1 == 1
}

/// The ranks of a set, lowest first.
fn each(mut ranks: u16) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (ranks != 0).then(|| ranks.trailing_zeros() as u8);
        ranks &= ranks.wrapping_sub(1);
        lowest
    })
}

/// A rank's place in an array by rank.
pub fn at(rank: u8) -> usize {
    rank as usize % RANKS
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Play { rank: u8, hand: u8, face_up: u8 },
    Flip,
    Pickup,
    Done,
}

/// SplitMix64, from a seed.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E3779B97F4A7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58476D1CE4E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D049BB133111EB);
        ((mixed >> 32) * limit as u64 >> 32) as usize
    }
}

/// One player's cards. Give it them by its two methods, which keep the last three fields right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seat {
    pub hand: [u8; RANKS], // these two are by rank
    pub face_up: [u8; RANKS],
    pub on_top: [u8; SLOTS], // face-up and mystery cards; 0 for none
    pub under: [u8; SLOTS],
    pub visible: u16,  // the set of ranks in its hand or face up
    pub left: u8,      // cards of every kind
    pub uncovered: u8, // mystery cards that it may flip
}

impl Seat {
    pub fn add_to_hand(&mut self, rank: u8, count: u8) {
        self.hand[at(rank)] += count;
        self.left += count;
        self.visible |= 1 << rank;
    }

    pub fn fill_slot(&mut self, slot: usize, shown: u8, mystery: u8) {
        self.on_top[slot] = shown;
        self.under[slot] = mystery;
        self.left += (shown != 0) as u8 + (mystery != 0) as u8;
        self.uncovered += (mystery != 0 && shown == 0) as u8;
        if shown != 0 {
            self.face_up[at(shown)] += 1;
            self.visible |= 1 << shown;
        }
    }

    fn slot_to_flip(&self) -> usize {
        let is_uncovered = |slot: &usize| self.on_top[*slot] == 0 && self.under[*slot] != 0;
        (0..SLOTS).find(is_uncovered).expect("an uncovered card")
    }

    /// One that `left` has counted already.
    fn show(&mut self, hidden_card: u8) {
        self.left -= 1;
        self.add_to_hand(hidden_card, 1);
    }
}

/// One deal, with every card. Clone it to try a move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deal {
    pub rules: Rules,
    pub players: usize,
    pub to_move: usize,
    pub seats: [Seat; MOST_PLAYERS],
    pub pile: [u8; RANKS], // by rank, since a pile never rises
    pub pile_size: u8,
    pub top: u8, // these three are 0 for none
    pub must_beat: u8,
    pub may_join: u8,
    pub quiet: u16,
    pub over: bool,
    pub stalled: bool,
}

impl Deal {
    /// Every legal move, in the rules' order.
    pub fn legal(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.each_legal(|choice| moves.push(choice));
        moves
    }

    pub fn each_legal(&self, mut visit: impl FnMut(Move)) {
        let seat = self.mover();
        for rank in each(self.playable()) {
            let most = self.room(rank);
            for hand in 0..seat.hand[at(rank)].min(most) + 1 {
                for face_up in (hand == 0) as u8..seat.face_up[at(rank)].min(most - hand) + 1 {
                    visit(Move::Play { rank, hand, face_up });
                }
            }
        }
        self.each_other(visit);
    }

    /// The same, but with only the fullest play of each rank. The rest are seldom better.
    pub fn each_fullest(&self, mut visit: impl FnMut(Move)) {
        let seat = self.mover();
        for rank in each(self.playable()) {
            let most = self.room(rank);
            let face_up = seat.face_up[at(rank)].min(most);
            visit(Move::Play { rank, hand: seat.hand[at(rank)].min(most - face_up), face_up });
        }
        self.each_other(visit);
    }

    /// Make a move, which must be legal.
    pub fn step(&mut self, choice: Move) {
        self.must_beat = 0;
        self.may_join = 0;
        self.quiet += 1;
        let again = match choice {
            Move::Play { rank, hand, face_up } => {
                self.lay(rank, hand, face_up);
                self.put_on_pile(rank, hand + face_up)
            }
            Move::Flip => self.flip(),
            Move::Pickup => {
                if self.rules.free_pickup {
                    self.must_beat = self.top;
                }
                self.take_pile();
                true
            }
            Move::Done => false,
        };
        if self.mover().left == 0 || self.quiet >= self.rules.stall_moves {
            self.over = true;
            self.stalled = self.mover().left > 0;
            self.must_beat = 0;
            self.may_join = 0;
        } else if !again {
            self.to_move = if self.to_move + 1 < self.players { self.to_move + 1 } else { 0 };
        }
    }

    /// To the end of the deal, with `policy` giving each move.
    pub fn play_out(&mut self, mut policy: impl FnMut(&Deal) -> Move) {
        while !self.over {
            self.step(policy(self));
        }
    }

    /// The penalty for the cards that a seat still has.
    pub fn points(&self, number: usize) -> i32 {
        let seat = &self.seats[number];
        let of_rank = |rank| (seat.hand[at(rank)] + seat.face_up[at(rank)]) as i32 * self.rules.points(rank);
        let under: i32 = seat.under.iter().map(|&card| self.rules.points(card)).sum();
        under + each(seat.visible).map(of_rank).sum::<i32>()
    }

    /// The points by which a seat is ahead of the others' mean.
    pub fn margin(&self, number: usize) -> f64 {
        let total: i32 = (0..self.players).map(|other| self.points(other)).sum();
        (total - self.players as i32 * self.points(number)) as f64 / (self.players - 1) as f64
    }

    pub fn fewest_cards(&self) -> u8 {
        self.seats[..self.players].iter().map(|seat| seat.left).min().unwrap_or(0)
    }

    /// The set of ranks that will not go on the pile.
    pub fn too_high(&self) -> u16 {
        if self.top == 0 { 0 } else { self.rules.ordinary_above(self.top) }
    }

    fn mover(&self) -> &Seat {
        &self.seats[self.to_move % MOST_PLAYERS]
    }

    fn playable(&self) -> u16 {
        let visible = if self.over { 0 } else { self.mover().visible };
        match (self.may_join, self.must_beat) {
            (0, 0) => visible & !self.too_high(),
            (0, rank) => visible & self.rules.ordinary_above(rank),
            (rank, _) => visible & 1 << rank,
        }
    }

    /// The most cards of a rank that one play may have.
    fn room(&self, rank: u8) -> u8 {
        if self.rules.is_swoop_card(rank) {
            1
        } else if self.rules.overfill {
            u8::MAX
        } else {
            self.rules.swoop_set - self.pile[at(rank)]
        }
    }

    fn each_other(&self, mut visit: impl FnMut(Move)) {
        if self.may_join != 0 {
            visit(Move::Done);
        }
        if self.over || self.may_join != 0 || self.must_beat != 0 {
            return;
        }
        if self.mover().uncovered > 0 {
            visit(Move::Flip);
        }
        let has_one_too_high = self.mover().visible & self.too_high() != 0;
        if has_one_too_high && (self.rules.free_pickup || self.playable() == 0) {
            visit(Move::Pickup);
        }
    }

    fn lay(&mut self, rank: u8, hand: u8, face_up: u8) {
        let seat = &mut self.seats[self.to_move % MOST_PLAYERS];
        seat.hand[at(rank)] -= hand;
        seat.face_up[at(rank)] -= face_up;
        seat.left -= hand + face_up;
        seat.uncovered += face_up;
        if seat.hand[at(rank)] + seat.face_up[at(rank)] == 0 {
            seat.visible &= !(1 << rank);
        }
        for card in seat.on_top.iter_mut().filter(|card| **card == rank).take(face_up as usize) {
            *card = 0;
            self.quiet = 0;
        }
    }

    /// Whether the same seat moves again.
    fn flip(&mut self) -> bool {
        let seat = &mut self.seats[self.to_move];
        let card = std::mem::take(&mut seat.under[seat.slot_to_flip()]);
        seat.uncovered -= 1;
        seat.left -= 1;
        self.quiet = 0;
        if has(self.too_high(), card) {
            self.take_pile();
        }
        if self.put_on_pile(card, 1) {
            return true;
        }
        if self.rules.join_flip && has(self.mover().visible, card) {
            self.may_join = card;
        }
        self.may_join != 0
    }

    fn take_pile(&mut self) {
        for rank in self.top..15 {
            if self.pile[at(rank)] > 0 {
                self.seats[self.to_move].add_to_hand(rank, self.pile[at(rank)]);
            }
        }
        self.clear_pile();
    }

    /// Whether that is a swoop.
    fn put_on_pile(&mut self, rank: u8, count: u8) -> bool {
        self.pile[at(rank)] += count;
        self.pile_size += count;
        self.top = rank;
        let swoops = self.rules.is_swoop_card(rank) || self.pile[at(rank)] >= self.rules.swoop_set;
        if swoops {
            self.clear_pile();
            self.quiet = 0;
        }
        swoops
    }

    fn clear_pile(&mut self) {
        self.pile = [0; RANKS];
        self.pile_size = 0;
        self.top = 0;
    }
}

/// What one seat knows of a deal. Tell it every event, and it guesses the cards that are hidden.
#[derive(Clone, Default)]
pub struct Knowledge {
    /// Its hands lack their hidden cards, which `left` counts.
    pub known: Deal,
    pub me: usize,
    /// By rank: hidden, under a face-up card, or not dealt.
    pub unseen: [u8; RANKS],
    /// How many cards of each hand.
    pub hidden: [u8; MOST_PLAYERS],
    /// The set of ranks that its moves leave for those.
    pub possible: [u16; MOST_PLAYERS],
    /// Whose flip, as far as we know, passed the turn; and what was possible for them before it.
    flipper: Option<(usize, u16)>,
}

impl Knowledge {
    /// From the event `deal`.
    pub fn new(rules: Rules, me: usize, first: usize, hand: &[u8], face_up: &[Vec<u8>]) -> Self {
        let known = Deal { rules, players: face_up.len(), to_move: first, ..Deal::default() };
        let mut new = Knowledge { known, me, possible: [ANY_RANK; MOST_PLAYERS], ..Self::default() };
        for rank in each(ANY_RANK) {
            new.unseen[at(rank)] = rules.in_pack(rank, face_up.len());
        }
        for &card in hand {
            new.known.seats[me].add_to_hand(card, 1);
            new.unseen[at(card)] -= 1;
        }
        for (seat, cards) in face_up.iter().enumerate() {
            new.hidden[seat] = if seat == me { 0 } else { HAND_SIZE };
            new.known.seats[seat].left += new.hidden[seat];
            for (slot, &card) in cards.iter().enumerate() {
                new.known.seats[seat].fill_slot(slot, card, 1); // an ace stands in
                new.unseen[at(card)] -= 1;
            }
        }
        new
    }

    /// From the event `move`. `flipped` is the mystery card, if it was a flip.
    pub fn moved(&mut self, mover: usize, choice: Move, flipped: u8) {
        if let Some((_, before)) = self.flipper.take().filter(|flipper| flipper.0 == mover) {
            self.possible[mover] = before; // it could join after all
        }
        let rules = self.known.rules;
        let seat = &mut self.known.seats[mover];
        match choice {
            Move::Play { rank, hand, .. } => {
                while seat.hand[at(rank)] < hand {
                    seat.show(rank);
                    self.hidden[mover] -= 1;
                    self.unseen[at(rank)] -= 1;
                }
            }
            Move::Flip => {
                seat.under[seat.slot_to_flip()] = flipped;
                self.unseen[at(flipped)] -= 1;
            }
            Move::Pickup if !rules.free_pickup => self.possible[mover] &= self.known.too_high(),
            _ => {}
        }
        self.known.to_move = mover;
        self.known.step(choice);
        if choice == Move::Flip && rules.join_flip && self.known.to_move != mover {
            self.flipper = Some((mover, self.possible[mover]));
            self.possible[mover] &= !(1 << flipped);
        }
    }

    /// A deal that agrees with all of that, with the hidden cards drawn afresh.
    pub fn guess(&self, random: &mut Random) -> Deal {
        let mut pool = Vec::with_capacity(16 * 54);
        for rank in each(ANY_RANK) {
            pool.resize(pool.len() + self.unseen[at(rank)] as usize, rank);
        }
        let mut deal = self.known.clone();
        // The hands that only some cards suit come first.
        for is_limited in [true, false] {
            for seat in (0..deal.players).filter(|&seat| is_limited == (self.possible[seat] != ANY_RANK)) {
                for _ in 0..self.hidden[seat] {
                    deal.seats[seat].show(draw(&mut pool, self.possible[seat], random));
                }
            }
        }
        for seat in &mut deal.seats[..deal.players] {
            for card in seat.under.iter_mut().filter(|card| **card != 0) {
                *card = draw(&mut pool, ANY_RANK, random);
            }
        }
        deal
    }
}

/// Take a card from the pool: one of these ranks, if there is any.
fn draw(pool: &mut Vec<u8>, ranks: u16, random: &mut Random) -> u8 {
    let mut place = random.below(pool.len());
    if !has(ranks, pool[place]) {
        let suitable = (0..pool.len()).filter(|&other| has(ranks, pool[other]));
        for (before, other) in suitable.enumerate() {
            if random.below(before + 1) == 0 {
                place = other;
            }
        }
    }
    pool.swap_remove(place)
}
