defmodule Main do
  @moduledoc "Logistic regression by full-batch gradient descent."

  @rate 0.5
  @steps 1000

  defp read_rows(path) do
    case File.read(path) do
      {:ok, text} ->
        [header | rows] = text |> String.split() |> Enum.map(&String.split(&1, ","))
        Enum.map(rows, &named(header, &1))

      {:error, reason} ->
        die("cannot read #{path}: #{:file.format_error(reason)}")
    end
  end

  defp named(header, row) when length(row) == length(header), do: Map.new(Enum.zip(header, row))
  defp named(_header, row), do: die("wrong number of cells: #{Enum.join(row, ",")}")

  defp field(row, name), do: row[name] || die("missing column #{name}")

  defp number(row, name) do
    case Float.parse(field(row, name)) do
      {value, ""} -> value
      _ -> die("not a number: #{row[name]}")
    end
  end

  defp read_students(path) do
    path |> read_rows() |> Enum.group_by(&field(&1, "split"), &student/1)
  end

  defp student(row) do
    %{hours: number(row, "hours"), sleep: number(row, "sleep"), passed: number(row, "passed")}
  end

  defp mean(values), do: Enum.sum(values) / length(values)

  defp z_score(values) do
    mean = mean(values)
    squares = for value <- values, do: (value - mean) ** 2
    deviation = :math.sqrt(Enum.sum(squares) / (length(values) - 1))
    fn value -> (value - mean) / deviation end
  end

  defp standardise(students, train) do
    hours = train |> Enum.map(& &1.hours) |> z_score()
    sleep = train |> Enum.map(& &1.sleep) |> z_score()
    for s <- students, do: {[1.0, hours.(s.hours), sleep.(s.sleep)], s.passed}
  end

  # :math.exp raises on overflow, so it only ever sees a number at or below zero.
  defp sigmoid(z) when z >= 0, do: 1 / (1 + :math.exp(-z))
  defp sigmoid(z), do: :math.exp(z) / (1 + :math.exp(z))

  defp score([w0, w1, w2], [x0, x1, x2]), do: w0 * x0 + w1 * x1 + w2 * x2

  defp step(weights, train) do
    gradient =
      Enum.reduce(train, [0.0, 0.0, 0.0], fn {x, y}, total ->
        error = sigmoid(score(weights, x)) - y
        Enum.zip_with(total, x, &(&1 + error * &2))
      end)

    Enum.zip_with(weights, gradient, &(&1 - @rate * &2 / length(train)))
  end

  defp log_loss(weights, train) do
    train
    |> Enum.map(fn {x, y} ->
      z = score(weights, x)
      max(z, 0) - y * z + :math.log(1 + :math.exp(-abs(z)))
    end)
    |> mean()
  end

  defp fit(train), do: [0.0, 0.0, 0.0] |> Stream.iterate(&step(&1, train)) |> Enum.at(@steps)

  defp predict(weights, x), do: if(sigmoid(score(weights, x)) >= 0.5, do: 1, else: 0)

  def main([path]) do
    %{"train" => train_students, "test" => test_students} = read_students(path)
    train = standardise(train_students, train_students)
    test = standardise(test_students, train_students)

    [intercept, weight_hours, weight_sleep] = weights = fit(train)
    correct = Enum.count(test, fn {x, y} -> predict(weights, x) == y end)

    print("train_count", length(train))
    print("test_count", length(test))
    print("intercept", intercept)
    print("weight_hours", weight_hours)
    print("weight_sleep", weight_sleep)
    print("log_loss", log_loss(weights, train))
    print("correct", correct)
    print("accuracy", correct / length(test))
  end

  def main(_arguments), do: die("usage: main FILE")

  defp print(name, value), do: IO.puts("#{name} #{value}")

  defp die(message) do
    IO.puts(:stderr, message)
    System.halt(1)
  end
end
