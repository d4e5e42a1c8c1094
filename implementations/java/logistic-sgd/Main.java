import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** Logistic regression by mini-batch descent with weight decay. */
public final class Main {
    static final double RATE = 0.01;
    static final double DECAY = 0.0001;
    static final int EPOCHS = 1000;
    static final int BATCH_SIZE = 10;
    static final int REPORT_EVERY = 200;
    static final int MODULUS = 2_147_483_647;
    static final List<String> INPUTS = List.of(
            "age", "michigan", "nebraska", "oklahoma",
            "income", "conservative", "moderate", "liberal");

    record Example(double[] x, int y) {}

    record Splits(List<Example> train, List<Example> test) {}

    record Fit(Model model, SortedMap<Integer, Double> losses) {}

    record Confusion(int tn, int fp, int fn, int tp) {}

    static final class Model {
        final double[] weights = new double[INPUTS.size()];
        double bias;
    }

    /** Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused. */
    static final class Generator {
        private final int[] table = new int[56];
        private int first = 0;
        private int second = 21;

        Generator() {
            int a = 161_803_398;
            int b = 1;
            table[55] = a;
            for (int i = 1; i <= 54; i++) {
                table[21 * i % 55] = b;
                int next = Math.floorMod(a - b, MODULUS);
                a = b;
                b = next;
            }
            for (int pass = 0; pass < 4; pass++) {
                for (int i = 1; i <= 55; i++) {
                    table[i] = Math.floorMod(table[i] - table[1 + (i + 30) % 55], MODULUS);
                }
            }
        }

        double draw() {
            first = first % 55 + 1;
            second = second % 55 + 1;
            table[first] = Math.floorMod(table[first] - table[second], MODULUS);
            return (double) table[first] / MODULUS;
        }
    }

    static double[] encode(double age, String state, double income, String politics) {
        return INPUTS.stream().mapToDouble(name -> switch (name) {
            case "age" -> age / 100;
            case "income" -> income / 100_000;
            default -> name.equals(state) || name.equals(politics) ? 1 : 0;
        }).toArray();
    }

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

    static Splits readPeople(Path path) throws IOException {
        List<String> lines = Files.readAllLines(path);
        List<String> header = lines.isEmpty() ? List.of() : List.of(lines.get(0).split(","));
        int sex = column(header, "sex");
        int age = column(header, "age");
        int state = column(header, "state");
        int income = column(header, "income");
        int politics = column(header, "politics");
        int split = column(header, "split");

        var splits = new Splits(new ArrayList<>(), new ArrayList<>());
        for (String line : lines.subList(1, lines.size())) {
            String[] row = line.split(",");
            if (row.length != header.size()) {
                throw new IllegalArgumentException("wrong number of cells: " + line);
            }
            double[] x = encode(number(row[age]), row[state], number(row[income]), row[politics]);
            var examples = row[split].equals("train") ? splits.train() : splits.test();
            examples.add(new Example(x, row[sex].equals("F") ? 1 : 0));
        }
        return splits;
    }

    static double sigmoid(double z) {
        // If exp overflows it gives infinity, and the quotient is rightly 0.
        return 1 / (1 + Math.exp(-z));
    }

    static double probability(Model model, double[] x) {
        double sum = 0;
        for (int j = 0; j < x.length; j++) {
            sum += model.weights[j] * x[j];
        }
        return sigmoid(sum + model.bias);
    }

    static void shuffle(List<Example> order, Generator generator) {
        for (int i = 0; i < order.size(); i++) {
            Collections.swap(order, i, i + (int) (generator.draw() * (order.size() - i)));
        }
    }

    static void step(Model model, List<Example> batch) {
        var gradient = new Model();
        for (Example row : batch) {
            double error = probability(model, row.x()) - row.y();
            for (int j = 0; j < gradient.weights.length; j++) {
                gradient.weights[j] += error * row.x()[j];
            }
            gradient.bias += error;
        }
        for (int j = 0; j < model.weights.length; j++) {
            model.weights[j] -= RATE * gradient.weights[j];
        }
        model.bias -= RATE * gradient.bias;
    }

    static double meanSquaredError(Model model, List<Example> examples) {
        return examples.stream()
                .mapToDouble(row -> Math.pow(probability(model, row.x()) - row.y(), 2))
                .average()
                .orElseThrow();
    }

    static Fit fit(List<Example> train) {
        var generator = new Generator();
        var model = new Model();
        Arrays.setAll(model.weights, j -> 0.02 * generator.draw() - 0.01);
        model.bias = 0.02 * generator.draw() - 0.01;

        var order = new ArrayList<>(train);
        var losses = new TreeMap<Integer, Double>();
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            shuffle(order, generator);
            for (int start = 0; start < order.size(); start += BATCH_SIZE) {
                step(model, order.subList(start, Math.min(start + BATCH_SIZE, order.size())));
            }
            Arrays.setAll(model.weights, j -> model.weights[j] * (1 - DECAY));
            if (epoch % REPORT_EVERY == 0) {
                losses.put(epoch, meanSquaredError(model, train));
            }
        }
        return new Fit(model, losses);
    }

    static Confusion confusion(Model model, List<Example> examples) {
        var counts = new int[2][2]; // by actual and predicted class
        for (Example row : examples) {
            counts[row.y()][probability(model, row.x()) >= 0.5 ? 1 : 0]++;
        }
        return new Confusion(counts[0][0], counts[0][1], counts[1][0], counts[1][1]);
    }

    static double ratio(double part, double whole) {
        return whole == 0 ? 0 : part / whole;
    }

    static double accuracy(Confusion c) {
        return ratio(c.tn() + c.tp(), c.tn() + c.fp() + c.fn() + c.tp());
    }

    static void print(String name, double value) {
        System.out.printf(Locale.ROOT, "%s %.15g%n", name, value);
    }

    static void run(Path path) throws IOException {
        Splits people = readPeople(path);

        Fit fit = fit(people.train());
        Model model = fit.model();
        Confusion counts = confusion(model, people.test());
        double precision = ratio(counts.tp(), counts.tp() + counts.fp());
        double recall = ratio(counts.tp(), counts.tp() + counts.fn());

        System.out.println("train_count " + people.train().size());
        System.out.println("test_count " + people.test().size());
        fit.losses().forEach((epoch, loss) -> print("loss_epoch_" + epoch, loss));
        for (int j = 0; j < INPUTS.size(); j++) {
            print("weight_" + INPUTS.get(j), model.weights[j]);
        }
        print("bias", model.bias);
        print("train_accuracy", accuracy(confusion(model, people.train())));
        print("test_accuracy", accuracy(counts));
        System.out.println("true_negative " + counts.tn());
        System.out.println("false_positive " + counts.fp());
        System.out.println("false_negative " + counts.fn());
        System.out.println("true_positive " + counts.tp());
        print("precision", precision);
        print("recall", recall);
        print("f1", ratio(2 * precision * recall, precision + recall));
        print("probability", probability(model, encode(33, "nebraska", 50_000, "conservative")));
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
