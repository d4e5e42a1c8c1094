// Logistic regression by full-batch gradient descent.

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RATE 0.5
enum { STEPS = 1000, INPUTS = 3, MAX_ROWS = 10000, MAX_COLUMNS = 16, MAX_LINE = 1024 };

typedef struct {
    double x[INPUTS]; // 1, hours, sleep
    int y;
} Example;

typedef struct {
    Example rows[MAX_ROWS];
    int count;
} Examples;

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

static void read_students(const char *path, Examples *train, Examples *test) {
    FILE *file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "cannot read %s: %s\n", path, strerror(errno));
        exit(EXIT_FAILURE);
    }

    char line[MAX_LINE], *fields[MAX_COLUMNS];
    int width = read_fields(file, line, fields);
    int hours = column(fields, width, "hours");
    int sleep = column(fields, width, "sleep");
    int passed = column(fields, width, "passed");
    int split = column(fields, width, "split");

    for (int count; (count = read_fields(file, line, fields)) != EOF;) {
        if (count != width) fail("wrong number of cells in a row of", path);
        Examples *examples = strcmp(fields[split], "train") == 0 ? train : test;
        if (examples->count == MAX_ROWS) fail("too many rows in", path);
        examples->rows[examples->count++] = (Example){
            .x = {1, number(fields[hours]), number(fields[sleep])},
            .y = number(fields[passed]) == 1,
        };
    }
    fclose(file);
}

// Rescales input j of both sets, in place, by the training rows' mean and deviation.
static void standardise(Examples *train, Examples *test, int j) {
    double sum = 0, squares = 0;
    for (int i = 0; i < train->count; i++) sum += train->rows[i].x[j];
    double mean = sum / train->count;
    for (int i = 0; i < train->count; i++) squares += pow(train->rows[i].x[j] - mean, 2);
    double deviation = sqrt(squares / (train->count - 1));

    for (int i = 0; i < train->count; i++)
        train->rows[i].x[j] = (train->rows[i].x[j] - mean) / deviation;
    for (int i = 0; i < test->count; i++)
        test->rows[i].x[j] = (test->rows[i].x[j] - mean) / deviation;
}

static double sigmoid(double z) {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + exp(-z));
}

static double score(const double weights[INPUTS], const double x[INPUTS]) {
    return weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2];
}

static void step(double weights[INPUTS], const Examples *train) {
    double gradient[INPUTS] = {0};
    for (int i = 0; i < train->count; i++) {
        const Example *row = &train->rows[i];
        double error = sigmoid(score(weights, row->x)) - row->y;
        for (int j = 0; j < INPUTS; j++) gradient[j] += error * row->x[j];
    }
    for (int j = 0; j < INPUTS; j++) weights[j] -= RATE * gradient[j] / train->count;
}

static double log_loss(const double weights[INPUTS], const Examples *train) {
    double sum = 0;
    for (int i = 0; i < train->count; i++) {
        double z = score(weights, train->rows[i].x);
        sum += fmax(z, 0) - train->rows[i].y * z + log1p(exp(-fabs(z)));
    }
    return sum / train->count;
}

int main(int argc, char *argv[]) {
    if (argc != 2) fail("usage:", "main FILE");
    static Examples train, test; // static keeps them off the stack, and starts them empty
    read_students(argv[1], &train, &test);
    for (int j = 1; j < INPUTS; j++) standardise(&train, &test, j);

    double weights[INPUTS] = {0};
    for (int i = 0; i < STEPS; i++) step(weights, &train);
    int correct = 0;
    for (int i = 0; i < test.count; i++)
        correct += (sigmoid(score(weights, test.rows[i].x)) >= 0.5) == test.rows[i].y;

    printf("train_count %d\n", train.count);
    printf("test_count %d\n", test.count);
    printf("intercept %.15g\n", weights[0]);
    printf("weight_hours %.15g\n", weights[1]);
    printf("weight_sleep %.15g\n", weights[2]);
    printf("log_loss %.15g\n", log_loss(weights, &train));
    printf("correct %d\n", correct);
    printf("accuracy %.15g\n", (double)correct / test.count);
}
