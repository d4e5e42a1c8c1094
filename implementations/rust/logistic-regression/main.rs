//! Logistic regression by full-batch gradient descent.

use std::error::Error;
use std::process::ExitCode;
use std::{array, env, fs};

const RATE: f64 = 0.5;
const STEPS: usize = 1000;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Vector = [f64; 3];

struct Student {
    hours: f64,
    sleep: f64,
    passed: bool,
}

struct Example {
    x: Vector,
    y: f64,
}

fn number(text: &str) -> Result<f64> {
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ => Err(format!("not a number: {text}").into()),
    }
}

/// The training rows and the test rows.
fn read_students(path: &str) -> Result<(Vec<Student>, Vec<Student>)> {
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap_or_default();
    let column = |name| {
        let found = header.iter().position(|&title| title == name);
        found.ok_or_else(|| format!("missing column {name}"))
    };
    let (hours, sleep) = (column("hours")?, column("sleep")?);
    let (passed, split) = (column("passed")?, column("split")?);

    let (mut train, mut test) = (Vec::new(), Vec::new());
    for row in rows {
        if row.len() != header.len() {
            return Err(format!("wrong number of cells: {}", row.join(",")).into());
        }
        let student = Student {
            hours: number(row[hours])?,
            sleep: number(row[sleep])?,
            passed: number(row[passed])? == 1.0,
        };
        match row[split] {
            "train" => train.push(student),
            _ => test.push(student),
        }
    }
    Ok((train, test))
}

/// A function that gives a student's z-score for one feature.
fn z_score(train: &[Student], feature: fn(&Student) -> f64) -> impl Fn(&Student) -> f64 {
    let n = train.len() as f64;
    let mean = train.iter().map(feature).sum::<f64>() / n;
    let squares: f64 = train.iter().map(|s| (feature(s) - mean).powi(2)).sum();
    let deviation = (squares / (n - 1.0)).sqrt();
    move |student| (feature(student) - mean) / deviation
}

fn standardise(students: &[Student], train: &[Student]) -> Vec<Example> {
    let hours = z_score(train, |student| student.hours);
    let sleep = z_score(train, |student| student.sleep);
    students
        .iter()
        .map(|student| Example {
            x: [1.0, hours(student), sleep(student)],
            y: if student.passed { 1.0 } else { 0.0 },
        })
        .collect()
}

fn sigmoid(z: f64) -> f64 {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    1.0 / (1.0 + (-z).exp())
}

fn score(weights: &Vector, x: &Vector) -> f64 {
    weights.iter().zip(x).map(|(w, x)| w * x).sum()
}

fn step(weights: &Vector, train: &[Example]) -> Vector {
    let gradient = train.iter().fold([0.0; 3], |sum, Example { x, y }| {
        let error = sigmoid(score(weights, x)) - y;
        array::from_fn(|j| sum[j] + error * x[j])
    });
    array::from_fn(|j| weights[j] - RATE * gradient[j] / train.len() as f64)
}

fn log_loss(weights: &Vector, train: &[Example]) -> f64 {
    let losses = train.iter().map(|Example { x, y }| {
        let z = score(weights, x);
        z.max(0.0) - y * z + (-z.abs()).exp().ln_1p()
    });
    losses.sum::<f64>() / train.len() as f64
}

fn run() -> Result<()> {
    let path = env::args().nth(1).ok_or("usage: main FILE")?;
    let (train_students, test_students) = read_students(&path)?;
    let train = standardise(&train_students, &train_students);
    let test = standardise(&test_students, &train_students);

    let weights = (0..STEPS).fold([0.0; 3], |weights, _| step(&weights, &train));
    let correct = test
        .iter()
        .filter(|row| (sigmoid(score(&weights, &row.x)) >= 0.5) == (row.y == 1.0))
        .count();

    println!("train_count {}", train.len());
    println!("test_count {}", test.len());
    println!("intercept {:.14e}", weights[0]);
    println!("weight_hours {:.14e}", weights[1]);
    println!("weight_sleep {:.14e}", weights[2]);
    println!("log_loss {:.14e}", log_loss(&weights, &train));
    println!("correct {correct}");
    println!("accuracy {:.14e}", correct as f64 / test.len() as f64);
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
