// Random playouts from guesses at a fresh deal. It prints its moves a second.
mod swoop;

fn main() {
    let rules = swoop::Rules { overfill: true, swoop_set: 4, stall_moves: 100, swoop_ranks: 1 << 10 | 1 << 14, ..Default::default() };
    let face_up = [vec![2, 5, 8, 11], vec![3, 6, 9, 12], vec![4, 7, 10, 13], vec![1, 8, 11, 14]];
    let start = swoop::Knowledge::new(rules, 0, 0, &[1, 2, 3, 4, 5, 6, 7, 9, 10, 12, 13], &face_up);
    let (mut random, mut legal, mut moves) = (swoop::Random(1), Vec::new(), 0);
    let began = std::time::Instant::now();
    for _ in 0..50000 {
        start.guess(&mut random).play_out(|deal| {
            legal.clear();
            deal.each_legal(|choice| legal.push(choice));
            moves += 1;
            legal[random.below(legal.len())]
        });
    }
    print!("{}", moves as f64 / began.elapsed().as_secs_f64());
}
