// Logistic regression by mini-batch descent with weight decay.

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RATE 0.01
#define DECAY 0.0001
#define MODULUS 2147483647
enum { EPOCHS = 1000, BATCH_SIZE = 10, REPORT_EVERY = 200, REPORTS = EPOCHS / REPORT_EVERY };
enum { INPUTS = 8, MAX_ROWS = 10000, MAX_COLUMNS = 16, MAX_LINE = 1024 };

static const char *const INPUT_NAMES[INPUTS] = {
    "age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal",
};

typedef struct {
    double x[INPUTS];
    int y;
} Example;

typedef struct {
    Example rows[MAX_ROWS];
    int count;
} Examples;

typedef struct {
    double weights[INPUTS], bias;
} Model;

typedef struct {
    int tn, fp, fn, tp;
} Confusion;

// Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
typedef struct {
    int32_t table[56];
    int first, second;
} Generator;

static int32_t wrap(int32_t n) {
    return n < 0 ? n + MODULUS : n;
}

static Generator seed(void) {
    int32_t a = 161803398, b = 1;
    Generator g = {.table[55] = a, .first = 0, .second = 21};
    for (int i = 1; i <= 54; i++) {
        g.table[21 * i % 55] = b;
        int32_t next = wrap(a - b);
        a = b;
        b = next;
    }
    for (int pass = 0; pass < 4; pass++)
        for (int i = 1; i <= 55; i++) g.table[i] = wrap(g.table[i] - g.table[1 + (i + 30) % 55]);
    return g;
}

static double draw(Generator *g) {
    g->first = g->first % 55 + 1;
    g->second = g->second % 55 + 1;
    g->table[g->first] = wrap(g->table[g->first] - g->table[g->second]);
    return (double)g->table[g->first] / MODULUS;
}

static void encode(double x[INPUTS], double age, const char *state, double income,
                   const char *politics) {
    x[0] = age / 100;
    for (int j = 1; j <= 3; j++) x[j] = strcmp(state, INPUT_NAMES[j]) == 0;
    x[4] = income / 100000;
    for (int j = 5; j <= 7; j++) x[j] = strcmp(politics, INPUT_NAMES[j]) == 0;
}

static _Noreturn void fail(const char *problem, const char *subject) {
    fprintf(stderr, "%s %s\n", problem, subject);
    exit(EXIT_FAILURE);
}

// Reads one line, cuts it at its commas, and returns the number of fields, or EOF.
static int read_fields(FILE *file, char line[MAX_LINE], char *fields[MAX_COLUMNS]) {
    if (!fgets(line, MAX_LINE, file)) return EOF;
    int count = 0;
    for (char *s = strtok(line, ",\n"); s && count < MAX_COLUMNS; s = strtok(NULL, ",\n"))
        fields[count++] = s;
    return count;
}

static int column(char *header[], int width, const char *name) {
    for (int i = 0; i < width; i++)
        if (strcmp(header[i], name) == 0) return i;
    fail("missing column", name);
}

static double number(const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(value)) fail("not a number:", text);
    return value;
}

static void read_people(const char *path, Examples *train, Examples *test) {
    FILE *file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "cannot read %s: %s\n", path, strerror(errno));
        exit(EXIT_FAILURE);
    }

    char line[MAX_LINE], *fields[MAX_COLUMNS];
    int width = read_fields(file, line, fields);
    int sex = column(fields, width, "sex");
    int age = column(fields, width, "age");
    int state = column(fields, width, "state");
    int income = column(fields, width, "income");
    int politics = column(fields, width, "politics");
    int split = column(fields, width, "split");

    for (int count; (count = read_fields(file, line, fields)) != EOF;) {
        if (count != width) fail("wrong number of cells in a row of", path);
        Examples *examples = strcmp(fields[split], "train") == 0 ? train : test;
        if (examples->count == MAX_ROWS) fail("too many rows in", path);
        Example *row = &examples->rows[examples->count++];
        encode(row->x, number(fields[age]), fields[state], number(fields[income]),
               fields[politics]);
        row->y = strcmp(fields[sex], "F") == 0;
    }
    fclose(file);
}

static double sigmoid(double z) {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + exp(-z));
}

static double probability(const Model *model, const double x[INPUTS]) {
    double sum = 0;
    for (int j = 0; j < INPUTS; j++) sum += model->weights[j] * x[j];
    return sigmoid(sum + model->bias);
}

static void shuffle(const Example *order[], int count, Generator *generator) {
    for (int i = 0; i < count; i++) {
        int j = i + (int)(draw(generator) * (count - i));
        const Example *held = order[i];
        order[i] = order[j];
        order[j] = held;
    }
}

static void step(Model *model, const Example *batch[], int count) {
    Model gradient = {0};
    for (int i = 0; i < count; i++) {
        double error = probability(model, batch[i]->x) - batch[i]->y;
        for (int j = 0; j < INPUTS; j++) gradient.weights[j] += error * batch[i]->x[j];
        gradient.bias += error;
    }
    for (int j = 0; j < INPUTS; j++) model->weights[j] -= RATE * gradient.weights[j];
    model->bias -= RATE * gradient.bias;
}

static double mean_squared_error(const Model *model, const Examples *examples) {
    double sum = 0;
    for (int i = 0; i < examples->count; i++)
        sum += pow(probability(model, examples->rows[i].x) - examples->rows[i].y, 2);
    return sum / examples->count;
}

static Model fit(const Examples *train, double losses[REPORTS]) {
    Generator generator = seed();
    Model model;
    for (int j = 0; j < INPUTS; j++) model.weights[j] = 0.02 * draw(&generator) - 0.01;
    model.bias = 0.02 * draw(&generator) - 0.01;

    const Example *order[MAX_ROWS];
    for (int i = 0; i < train->count; i++) order[i] = &train->rows[i];
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        shuffle(order, train->count, &generator);
        for (int start = 0; start < train->count; start += BATCH_SIZE) {
            int left = train->count - start;
            step(&model, order + start, left < BATCH_SIZE ? left : BATCH_SIZE);
        }
        for (int j = 0; j < INPUTS; j++) model.weights[j] *= 1 - DECAY;
        if (epoch % REPORT_EVERY == 0)
            losses[epoch / REPORT_EVERY] = mean_squared_error(&model, train);
    }
    return model;
}

static Confusion confusion(const Model *model, const Examples *examples) {
    int counts[2][2] = {0}; // by actual and predicted class
    for (int i = 0; i < examples->count; i++)
        counts[examples->rows[i].y][probability(model, examples->rows[i].x) >= 0.5]++;
    return (Confusion){counts[0][0], counts[0][1], counts[1][0], counts[1][1]};
}

static double ratio(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
}

static double accuracy(Confusion c) {
    return ratio(c.tn + c.tp, c.tn + c.fp + c.fn + c.tp);
}

int main(int argc, char *argv[]) {
    if (argc != 2) fail("usage:", "main FILE");
    static Examples train, test; // static keeps them off the stack, and starts them empty
    read_people(argv[1], &train, &test);

    double losses[REPORTS];
    Model model = fit(&train, losses);
    Confusion counts = confusion(&model, &test);
    double precision = ratio(counts.tp, counts.tp + counts.fp);
    double recall = ratio(counts.tp, counts.tp + counts.fn);
    double person[INPUTS];
    encode(person, 33, "nebraska", 50000, "conservative");

    printf("train_count %d\n", train.count);
    printf("test_count %d\n", test.count);
    for (int i = 0; i < REPORTS; i++) printf("loss_epoch_%d %.15g\n", i * REPORT_EVERY, losses[i]);
    for (int j = 0; j < INPUTS; j++) printf("weight_%s %.15g\n", INPUT_NAMES[j], model.weights[j]);
    printf("bias %.15g\n", model.bias);
    printf("train_accuracy %.15g\n", accuracy(confusion(&model, &train)));
    printf("test_accuracy %.15g\n", accuracy(counts));
    printf("true_negative %d\n", counts.tn);
    printf("false_positive %d\n", counts.fp);
    printf("false_negative %d\n", counts.fn);
    printf("true_positive %d\n", counts.tp);
    printf("precision %.15g\n", precision);
    printf("recall %.15g\n", recall);
    printf("f1 %.15g\n", ratio(2 * precision * recall, precision + recall));
    printf("probability %.15g\n", probability(&model, person));
}
