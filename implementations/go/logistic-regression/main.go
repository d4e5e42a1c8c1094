// Logistic regression by full-batch gradient descent.
package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strconv"
)

const (
	rate  = 0.5
	steps = 1000
)

type vector [3]float64

type student struct {
	hours, sleep, passed float64
}

type example struct {
	x vector
	y float64
}

// readTable returns the named columns of each row, in the order of names.
func readTable(path string, names ...string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	rows := make([][]string, len(records)-1)
	for _, name := range names {
		column := slices.Index(records[0], name)
		if column < 0 {
			return nil, fmt.Errorf("missing column %s", name)
		}
		for i, record := range records[1:] {
			rows[i] = append(rows[i], record[column])
		}
	}
	return rows, nil
}

// number is ParseFloat without its NaN and infinities.
func number(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err == nil && (math.IsNaN(value) || math.IsInf(value, 0)) {
		return 0, fmt.Errorf("not a number: %s", text)
	}
	return value, err
}

func readStudents(path string) (train, test []student, err error) {
	rows, err := readTable(path, "hours", "sleep", "passed", "split")
	if err != nil {
		return nil, nil, err
	}
	splits := map[string][]student{}
	for _, row := range rows {
		hours, hoursErr := number(row[0])
		sleep, sleepErr := number(row[1])
		passed, passedErr := number(row[2])
		if err := errors.Join(hoursErr, sleepErr, passedErr); err != nil {
			return nil, nil, err
		}
		splits[row[3]] = append(splits[row[3]], student{hours, sleep, passed})
	}
	return splits["train"], splits["test"], nil
}

// zScore returns a function that gives a student's z-score for one feature.
func zScore(train []student, feature func(student) float64) func(student) float64 {
	var sum, squares float64
	for _, s := range train {
		sum += feature(s)
	}
	mean := sum / float64(len(train))
	for _, s := range train {
		squares += math.Pow(feature(s)-mean, 2)
	}
	deviation := math.Sqrt(squares / float64(len(train)-1))
	return func(s student) float64 { return (feature(s) - mean) / deviation }
}

func standardise(students, train []student) []example {
	hours := zScore(train, func(s student) float64 { return s.hours })
	sleep := zScore(train, func(s student) float64 { return s.sleep })
	examples := make([]example, len(students))
	for i, s := range students {
		examples[i] = example{vector{1, hours(s), sleep(s)}, s.passed}
	}
	return examples
}

func sigmoid(z float64) float64 {
	// If Exp overflows it gives infinity, and the quotient is rightly 0.
	return 1 / (1 + math.Exp(-z))
}

func score(weights, x vector) float64 {
	return weights[0]*x[0] + weights[1]*x[1] + weights[2]*x[2]
}

func step(weights vector, train []example) vector {
	var gradient vector
	for _, row := range train {
		residual := sigmoid(score(weights, row.x)) - row.y
		for j, input := range row.x {
			gradient[j] += residual * input
		}
	}
	for j := range weights {
		weights[j] -= rate * gradient[j] / float64(len(train))
	}
	return weights
}

func logLoss(weights vector, train []example) float64 {
	var sum float64
	for _, row := range train {
		z := score(weights, row.x)
		sum += max(z, 0) - row.y*z + math.Log1p(math.Exp(-math.Abs(z)))
	}
	return sum / float64(len(train))
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: main FILE")
	}
	trainStudents, testStudents, err := readStudents(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	train := standardise(trainStudents, trainStudents)
	test := standardise(testStudents, trainStudents)

	var weights vector
	for range steps {
		weights = step(weights, train)
	}
	correct := 0
	for _, row := range test {
		if (sigmoid(score(weights, row.x)) >= 0.5) == (row.y == 1) {
			correct++
		}
	}

	fmt.Printf("train_count %d\n", len(train))
	fmt.Printf("test_count %d\n", len(test))
	fmt.Printf("intercept %.15g\n", weights[0])
	fmt.Printf("weight_hours %.15g\n", weights[1])
	fmt.Printf("weight_sleep %.15g\n", weights[2])
	fmt.Printf("log_loss %.15g\n", logLoss(weights, train))
	fmt.Printf("correct %d\n", correct)
	fmt.Printf("accuracy %.15g\n", float64(correct)/float64(len(test)))
}
