//! Logistic regression by mini-batch descent with weight decay.

use std::error::Error;
use std::process::ExitCode;
use std::{array, env, fs};

const RATE: f64 = 0.01;
const DECAY: f64 = 0.0001;
const EPOCHS: usize = 1000;
const BATCH_SIZE: usize = 10;
const REPORT_EVERY: usize = 200;
const MODULUS: i32 = 2_147_483_647;
const INPUTS: [&str; 8] = [
    "age",
    "michigan",
    "nebraska",
    "oklahoma",
    "income",
    "conservative",
    "moderate",
    "liberal",
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Vector = [f64; INPUTS.len()];
/// Counts by actual and predicted class.
type Confusion = [[u32; 2]; 2];

struct Example {
    x: Vector,
    y: u8,
}

#[derive(Default)]
struct Model {
    weights: Vector,
    bias: f64,
}

/// Knuth's subtractive generator, seeded as .NET's `Random(0)`. Entry 0 is unused.
struct Generator {
    table: [i32; 56],
    first: usize,
    second: usize,
}

impl Generator {
    fn new() -> Self {
        let (mut a, mut b) = (161_803_398, 1);
        let mut table = [0_i32; 56];
        table[55] = a;
        for i in 1..=54 {
            table[21 * i % 55] = b;
            (a, b) = (b, (a - b).rem_euclid(MODULUS));
        }
        for _ in 0..4 {
            for i in 1..=55 {
                table[i] = (table[i] - table[1 + (i + 30) % 55]).rem_euclid(MODULUS);
            }
        }
        Self {
            table,
            first: 0,
            second: 21,
        }
    }

    fn draw(&mut self) -> f64 {
        self.first = self.first % 55 + 1;
        self.second = self.second % 55 + 1;
        let r = (self.table[self.first] - self.table[self.second]).rem_euclid(MODULUS);
        self.table[self.first] = r;
        f64::from(r) / f64::from(MODULUS)
    }
}

fn encode(age: f64, state: &str, income: f64, politics: &str) -> Vector {
    INPUTS.map(|name| match name {
        "age" => age / 100.0,
        "income" => income / 100_000.0,
        _ if name == state || name == politics => 1.0,
        _ => 0.0,
    })
}

fn number(text: &str) -> Result<f64> {
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ => Err(format!("not a number: {text}").into()),
    }
}

/// The training rows and the test rows.
fn read_people(path: &str) -> Result<(Vec<Example>, Vec<Example>)> {
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap_or_default();
    let column = |name| {
        let found = header.iter().position(|&title| title == name);
        found.ok_or_else(|| format!("missing column {name}"))
    };
    let (sex, age, state) = (column("sex")?, column("age")?, column("state")?);
    let (income, politics, split) = (column("income")?, column("politics")?, column("split")?);

    let (mut train, mut test) = (Vec::new(), Vec::new());
    for row in rows {
        if row.len() != header.len() {
            return Err(format!("wrong number of cells: {}", row.join(",")).into());
        }
        let x = encode(
            number(row[age])?,
            row[state],
            number(row[income])?,
            row[politics],
        );
        let y = u8::from(row[sex] == "F");
        match row[split] {
            "train" => train.push(Example { x, y }),
            _ => test.push(Example { x, y }),
        }
    }
    Ok((train, test))
}

fn sigmoid(z: f64) -> f64 {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    1.0 / (1.0 + (-z).exp())
}

fn probability(model: &Model, x: &Vector) -> f64 {
    let sum: f64 = model.weights.iter().zip(x).map(|(w, x)| w * x).sum();
    sigmoid(sum + model.bias)
}

fn shuffle<T>(order: &mut [T], generator: &mut Generator) {
    for i in 0..order.len() {
        let j = i + (generator.draw() * (order.len() - i) as f64) as usize;
        order.swap(i, j);
    }
}

fn step(model: &Model, batch: &[&Example]) -> Model {
    let mut gradient = Model::default();
    for Example { x, y } in batch {
        let error = probability(model, x) - f64::from(*y);
        for (sum, input) in gradient.weights.iter_mut().zip(x) {
            *sum += error * input;
        }
        gradient.bias += error;
    }
    Model {
        weights: array::from_fn(|j| model.weights[j] - RATE * gradient.weights[j]),
        bias: model.bias - RATE * gradient.bias,
    }
}

fn mean_squared_error(model: &Model, examples: &[Example]) -> f64 {
    let square = |row: &Example| (probability(model, &row.x) - f64::from(row.y)).powi(2);
    examples.iter().map(square).sum::<f64>() / examples.len() as f64
}

/// The trained model, and the loss by epoch.
fn fit(train: &[Example]) -> (Model, Vec<(usize, f64)>) {
    let mut generator = Generator::new();
    let mut initial = || 0.02 * generator.draw() - 0.01;
    let mut model = Model {
        weights: array::from_fn(|_| initial()),
        bias: initial(),
    };
    let mut order: Vec<&Example> = train.iter().collect();
    let mut losses = Vec::new();
    for epoch in 0..EPOCHS {
        shuffle(&mut order, &mut generator);
        for batch in order.chunks(BATCH_SIZE) {
            model = step(&model, batch);
        }
        model.weights = model.weights.map(|w| w * (1.0 - DECAY));
        if epoch % REPORT_EVERY == 0 {
            losses.push((epoch, mean_squared_error(&model, train)));
        }
    }
    (model, losses)
}

fn confusion(model: &Model, examples: &[Example]) -> Confusion {
    let mut counts = Confusion::default();
    for Example { x, y } in examples {
        counts[usize::from(*y)][usize::from(probability(model, x) >= 0.5)] += 1;
    }
    counts
}

fn ratio(part: impl Into<f64>, whole: impl Into<f64>) -> f64 {
    let (part, whole) = (part.into(), whole.into());
    if whole == 0.0 {
        0.0
    } else {
        part / whole
    }
}

fn accuracy([[tn, fp], [fn_, tp]]: Confusion) -> f64 {
    ratio(tn + tp, tn + fp + fn_ + tp)
}

fn run() -> Result<()> {
    let path = env::args().nth(1).ok_or("usage: main FILE")?;
    let (train, test) = read_people(&path)?;

    let (model, losses) = fit(&train);
    let counts = confusion(&model, &test);
    let [[tn, fp], [fn_, tp]] = counts;
    let (precision, recall) = (ratio(tp, tp + fp), ratio(tp, tp + fn_));
    let f1 = ratio(2.0 * precision * recall, precision + recall);
    let person = encode(33.0, "nebraska", 50_000.0, "conservative");

    println!("train_count {}", train.len());
    println!("test_count {}", test.len());
    for (epoch, loss) in losses {
        println!("loss_epoch_{epoch} {loss:.14e}");
    }
    for (name, weight) in INPUTS.iter().zip(model.weights) {
        println!("weight_{name} {weight:.14e}");
    }
    println!("bias {:.14e}", model.bias);
    println!("train_accuracy {:.14e}", accuracy(confusion(&model, &train)));
    println!("test_accuracy {:.14e}", accuracy(counts));
    println!("true_negative {tn}");
    println!("false_positive {fp}");
    println!("false_negative {fn_}");
    println!("true_positive {tp}");
    println!("precision {precision:.14e}");
    println!("recall {recall:.14e}");
    println!("f1 {f1:.14e}");
    println!("probability {:.14e}", probability(&model, &person));
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
