mod search;

fn main() {
    let text = match std::env::var("ONLINE_JUDGE") {
        Ok(_) => std::io::read_to_string(std::io::stdin()),
        Err(_) => std::fs::read_to_string("input.txt"),
    };
    let start = text.unwrap().trim().as_bytes().try_into().unwrap();
    // An `if let` chain needs edition 2024.
    if let Some(moves) = search::count_moves(start, *b"123804765") && moves < 32 {
        println!("{moves}");
    }
}
