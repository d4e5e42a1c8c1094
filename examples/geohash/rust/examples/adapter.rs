fn main() {
    let problem = std::env::args().nth(1).unwrap();
    for line in std::io::stdin().lines() {
        let row: Vec<f64> = line.unwrap().split('\t').map(|x| x.parse().unwrap()).collect();
        let answer = match problem.as_str() {
            "encode" => geohash::encode(row[0], row[1], row[2] as usize),
            _ => geohash::route(row[0], row[1], row[2], row[3]).map(|[a, b, m]| format!("{a} {b} {m}")),
        };
        println!("{}", answer.unwrap_or("error".into()));
    }
}
