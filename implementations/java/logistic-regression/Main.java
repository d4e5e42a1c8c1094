import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Logistic regression by full-batch gradient descent. */
public final class Main {
    static final double RATE = 0.5;
    static final int STEPS = 1000;

    record Student(double hours, double sleep, int passed) {}

    record Splits(List<Student> train, List<Student> test) {}

    record Example(double[] x, int y) {}

    static int column(List<String> header, String name) {
        int index = header.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException("missing column " + name);
        }
        return index;
    }

    /** Double.parseDouble alone would also take NaN, and 7f. */
    static double number(String text) {
        if (!text.matches("-?\\d*\\.?\\d+")) {
            throw new IllegalArgumentException("not a number: " + text);
        }
        return Double.parseDouble(text);
    }

    static Splits readStudents(Path path) throws IOException {
        List<String> lines = Files.readAllLines(path);
        List<String> header = lines.isEmpty() ? List.of() : List.of(lines.get(0).split(","));
        int hours = column(header, "hours");
        int sleep = column(header, "sleep");
        int passed = column(header, "passed");
        int split = column(header, "split");

        var splits = new Splits(new ArrayList<>(), new ArrayList<>());
        for (String line : lines.subList(1, lines.size())) {
            String[] row = line.split(",");
            if (row.length != header.size()) {
                throw new IllegalArgumentException("wrong number of cells: " + line);
            }
            var students = row[split].equals("train") ? splits.train() : splits.test();
            students.add(new Student(
                    number(row[hours]), number(row[sleep]), (int) number(row[passed])));
        }
        return splits;
    }

    /** A function that gives a student's z-score for one feature. */
    static ToDoubleFunction<Student> zScore(
            List<Student> train, ToDoubleFunction<Student> feature) {
        double mean = train.stream().mapToDouble(feature).average().orElseThrow();
        double squares = train.stream().mapToDouble(feature).map(v -> Math.pow(v - mean, 2)).sum();
        double deviation = Math.sqrt(squares / (train.size() - 1));
        return student -> (feature.applyAsDouble(student) - mean) / deviation;
    }

    static List<Example> standardise(List<Student> students, List<Student> train) {
        var hours = zScore(train, Student::hours);
        var sleep = zScore(train, Student::sleep);
        return students.stream().map(student -> {
            double[] x = {1, hours.applyAsDouble(student), sleep.applyAsDouble(student)};
            return new Example(x, student.passed());
        }).toList();
    }

    static double sigmoid(double z) {
        // If exp overflows it gives infinity, and the quotient is rightly 0.
        return 1 / (1 + Math.exp(-z));
    }

    static double score(double[] weights, double[] x) {
        return weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2];
    }

    static void step(double[] weights, List<Example> train) {
        var gradient = new double[weights.length];
        for (Example row : train) {
            double error = sigmoid(score(weights, row.x())) - row.y();
            for (int j = 0; j < weights.length; j++) {
                gradient[j] += error * row.x()[j];
            }
        }
        for (int j = 0; j < weights.length; j++) {
            weights[j] -= RATE * gradient[j] / train.size();
        }
    }

    static double logLoss(double[] weights, List<Example> train) {
        double sum = 0;
        for (Example row : train) {
            double z = score(weights, row.x());
            sum += Math.max(z, 0) - row.y() * z + Math.log1p(Math.exp(-Math.abs(z)));
        }
        return sum / train.size();
    }

    static void print(String name, double value) {
        System.out.printf(Locale.ROOT, "%s %.15g%n", name, value);
    }

    static void run(Path path) throws IOException {
        Splits students = readStudents(path);
        List<Example> train = standardise(students.train(), students.train());
        List<Example> test = standardise(students.test(), students.train());

        var weights = new double[3];
        for (int i = 0; i < STEPS; i++) {
            step(weights, train);
        }
        long correct = test.stream()
                .filter(row -> (sigmoid(score(weights, row.x())) >= 0.5) == (row.y() == 1))
                .count();

        System.out.println("train_count " + train.size());
        System.out.println("test_count " + test.size());
        print("intercept", weights[0]);
        print("weight_hours", weights[1]);
        print("weight_sleep", weights[2]);
        print("log_loss", logLoss(weights, train));
        System.out.println("correct " + correct);
        print("accuracy", (double) correct / test.size());
    }

    static void fail(String message) {
        System.err.println(message);
        System.exit(1);
    }

    public static void main(String[] args) {
        if (args.length != 1) {
            fail("usage: java Main FILE");
        }
        try {
            run(Path.of(args[0]));
        } catch (IOException e) {
            fail("cannot read " + args[0] + ": " + e);
        } catch (IllegalArgumentException e) {
            fail(e.getMessage());
        }
    }
}
