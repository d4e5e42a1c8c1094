// Logistic regression by mini-batch descent with weight decay.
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
	rate        = 0.01
	decay       = 0.0001
	epochs      = 1000
	batchSize   = 10
	reportEvery = 200
	modulus     = 2147483647
)

var inputs = [...]string{
	"age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal",
}

type vector [len(inputs)]float64

type example struct {
	x vector
	y float64
}

type model struct {
	weights vector
	bias    float64
}

type counts struct {
	tn, fp, fn, tp int
}

// generator is Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
type generator struct {
	table         [56]int32
	first, second int
}

func wrap(n int32) int32 {
	if n < 0 {
		return n + modulus
	}
	return n
}

func newGenerator() *generator {
	g := &generator{first: 0, second: 21}
	var a, b int32 = 161803398, 1
	g.table[55] = a
	for i := 1; i <= 54; i++ {
		g.table[21*i%55] = b
		a, b = b, wrap(a-b)
	}
	for range 4 {
		for i := 1; i <= 55; i++ {
			g.table[i] = wrap(g.table[i] - g.table[1+(i+30)%55])
		}
	}
	return g
}

func (g *generator) draw() float64 {
	g.first, g.second = g.first%55+1, g.second%55+1
	g.table[g.first] = wrap(g.table[g.first] - g.table[g.second])
	return float64(g.table[g.first]) / modulus
}

func encode(age float64, state string, income float64, politics string) vector {
	var x vector
	for j, name := range inputs {
		switch name {
		case "age":
			x[j] = age / 100
		case "income":
			x[j] = income / 100000
		case state, politics:
			x[j] = 1
		}
	}
	return x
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

func readPeople(path string) (train, test []example, err error) {
	rows, err := readTable(path, "sex", "age", "state", "income", "politics", "split")
	if err != nil {
		return nil, nil, err
	}
	splits := map[string][]example{}
	for _, row := range rows {
		sex, state, politics, split := row[0], row[2], row[4], row[5]
		age, ageErr := number(row[1])
		income, incomeErr := number(row[3])
		if err := errors.Join(ageErr, incomeErr); err != nil {
			return nil, nil, err
		}
		person := example{x: encode(age, state, income, politics)}
		if sex == "F" {
			person.y = 1
		}
		splits[split] = append(splits[split], person)
	}
	return splits["train"], splits["test"], nil
}

func sigmoid(z float64) float64 {
	// If Exp overflows it gives infinity, and the quotient is rightly 0.
	return 1 / (1 + math.Exp(-z))
}

func (m *model) probability(x vector) float64 {
	var sum float64
	for j, weight := range m.weights {
		sum += weight * x[j]
	}
	return sigmoid(sum + m.bias)
}

func shuffle(order []example, g *generator) {
	for i := range order {
		j := i + int(g.draw()*float64(len(order)-i))
		order[i], order[j] = order[j], order[i]
	}
}

func (m *model) step(batch []example) {
	var gradient model
	for _, row := range batch {
		residual := m.probability(row.x) - row.y
		for j, input := range row.x {
			gradient.weights[j] += residual * input
		}
		gradient.bias += residual
	}
	for j := range m.weights {
		m.weights[j] -= rate * gradient.weights[j]
	}
	m.bias -= rate * gradient.bias
}

func (m *model) meanSquaredError(examples []example) float64 {
	var sum float64
	for _, row := range examples {
		sum += math.Pow(m.probability(row.x)-row.y, 2)
	}
	return sum / float64(len(examples))
}

// fit returns the trained model, and the loss at every reportEvery epochs.
func fit(train []example) (m model, losses []float64) {
	g := newGenerator()
	for j := range m.weights {
		m.weights[j] = 0.02*g.draw() - 0.01
	}
	m.bias = 0.02*g.draw() - 0.01

	order := slices.Clone(train)
	for epoch := range epochs {
		shuffle(order, g)
		for batch := range slices.Chunk(order, batchSize) {
			m.step(batch)
		}
		for j := range m.weights {
			m.weights[j] *= 1 - decay
		}
		if epoch%reportEvery == 0 {
			losses = append(losses, m.meanSquaredError(train))
		}
	}
	return m, losses
}

func (m *model) confusion(examples []example) counts {
	var c counts
	for _, row := range examples {
		switch actual, predicted := row.y == 1, m.probability(row.x) >= 0.5; {
		case actual && predicted:
			c.tp++
		case actual:
			c.fn++
		case predicted:
			c.fp++
		default:
			c.tn++
		}
	}
	return c
}

func ratio[T int | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func (c counts) accuracy() float64 {
	return ratio(c.tn+c.tp, c.tn+c.fp+c.fn+c.tp)
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: main FILE")
	}
	train, test, err := readPeople(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}

	m, losses := fit(train)
	c := m.confusion(test)
	precision, recall := ratio(c.tp, c.tp+c.fp), ratio(c.tp, c.tp+c.fn)

	fmt.Printf("train_count %d\n", len(train))
	fmt.Printf("test_count %d\n", len(test))
	for i, loss := range losses {
		fmt.Printf("loss_epoch_%d %.15g\n", i*reportEvery, loss)
	}
	for j, name := range inputs {
		fmt.Printf("weight_%s %.15g\n", name, m.weights[j])
	}
	fmt.Printf("bias %.15g\n", m.bias)
	fmt.Printf("train_accuracy %.15g\n", m.confusion(train).accuracy())
	fmt.Printf("test_accuracy %.15g\n", c.accuracy())
	fmt.Printf("true_negative %d\n", c.tn)
	fmt.Printf("false_positive %d\n", c.fp)
	fmt.Printf("false_negative %d\n", c.fn)
	fmt.Printf("true_positive %d\n", c.tp)
	fmt.Printf("precision %.15g\n", precision)
	fmt.Printf("recall %.15g\n", recall)
	fmt.Printf("f1 %.15g\n", ratio(2*precision*recall, precision+recall))
	fmt.Printf("probability %.15g\n", m.probability(encode(33, "nebraska", 50000, "conservative")))
}
