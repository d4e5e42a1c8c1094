defmodule Generator do
  @moduledoc """
  Knuth's subtractive generator, seeded as .NET's Random(0). Its state is the table as a list,
  which turns by one place with each draw, so the entry to replace is always the head.
  """

  @modulus 2_147_483_647

  def new do
    terms = Stream.unfold({161_803_398, 1}, fn {a, b} -> {a, {b, subtract(a, b)}} end)
    # 21 is its own inverse modulo 55, so this undoes the method's t[21 i mod 55].
    table = for i <- 1..55, do: Enum.at(terms, rem(21 * i, 55))
    Enum.reduce(1..(4 * 55), table, fn _, table -> table |> turn(31) |> elem(1) end)
  end

  def draws(table, count) do
    Enum.map_reduce(1..count, table, fn _, table ->
      {r, table} = turn(table, 21)
      {r / @modulus, table}
    end)
  end

  defp turn([first | rest] = table, gap) do
    r = subtract(first, Enum.at(table, gap))
    {r, rest ++ [r]}
  end

  defp subtract(a, b), do: Integer.mod(a - b, @modulus)
end

defmodule Main do
  @moduledoc "Logistic regression by mini-batch descent with weight decay."

  @rate 0.01
  @decay 0.0001
  @epochs 1000
  @batch_size 10
  @report_every 200
  @states ~w(michigan nebraska oklahoma)
  @politics ~w(conservative moderate liberal)
  @inputs ["age" | @states] ++ ["income" | @politics]

  defp encode(age, state, income, politics) do
    [age / 100 | one_hot(state, @states)] ++ [income / 100_000 | one_hot(politics, @politics)]
  end

  defp one_hot(value, names), do: Enum.map(names, &indicator(&1 == value))

  defp indicator(true), do: 1
  defp indicator(false), do: 0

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

  defp read_people(path) do
    path |> read_rows() |> Enum.group_by(&field(&1, "split"), &example/1)
  end

  defp example(row) do
    {age, income} = {number(row, "age"), number(row, "income")}
    x = encode(age, field(row, "state"), income, field(row, "politics"))
    {x, indicator(field(row, "sex") == "F")}
  end

  # :math.exp raises on overflow, so it only ever sees a number at or below zero.
  defp sigmoid(z) when z >= 0, do: 1 / (1 + :math.exp(-z))
  defp sigmoid(z), do: :math.exp(z) / (1 + :math.exp(z))

  defp probability(model, x) do
    sigmoid(Enum.zip_reduce(model.weights, x, 0.0, &(&1 * &2 + &3)) + model.bias)
  end

  # Entry i is final once it is swapped, so only entry j has to be written back.
  defp shuffle(order, generator) do
    n = length(order)
    {draws, generator} = Generator.draws(generator, n)

    {order, _rows} =
      draws
      |> Enum.with_index()
      |> Enum.map_reduce(:array.from_list(order), fn {u, i}, rows ->
        j = i + trunc(u * (n - i))
        {:array.get(j, rows), :array.set(j, :array.get(i, rows), rows)}
      end)

    {order, generator}
  end

  defp step(batch, model) do
    {gradient, total} =
      for {x, y} <- batch, reduce: {List.duplicate(0.0, length(@inputs)), 0.0} do
        {gradient, total} ->
          error = probability(model, x) - y
          {Enum.zip_with(gradient, x, &(&1 + error * &2)), total + error}
      end

    weights = Enum.zip_with(model.weights, gradient, &(&1 - @rate * &2))
    %{weights: weights, bias: model.bias - @rate * total}
  end

  defp epoch({model, order, generator}) do
    {order, generator} = shuffle(order, generator)
    model = order |> Enum.chunk_every(@batch_size) |> Enum.reduce(model, &step/2)
    {%{model | weights: Enum.map(model.weights, &(&1 * (1 - @decay)))}, order, generator}
  end

  defp mean_squared_error(model, examples) do
    squares = for {x, y} <- examples, do: (probability(model, x) - y) ** 2
    Enum.sum(squares) / length(examples)
  end

  # The trained model, and the loss by epoch.
  defp fit(train) do
    {draws, generator} = Generator.draws(Generator.new(), length(@inputs) + 1)
    {weights, [bias]} = draws |> Enum.map(&(0.02 * &1 - 0.01)) |> Enum.split(-1)

    models =
      {%{weights: weights, bias: bias}, train, generator}
      |> Stream.iterate(&epoch/1)
      |> Stream.map(&elem(&1, 0))
      |> Enum.slice(1..@epochs)

    losses =
      for {model, epoch} <- Enum.with_index(models), rem(epoch, @report_every) == 0 do
        {epoch, mean_squared_error(model, train)}
      end

    {List.last(models), losses}
  end

  # True negatives, false positives, false negatives and true positives.
  defp confusion(model, examples) do
    outcomes = for {x, y} <- examples, do: {y, indicator(probability(model, x) >= 0.5)}
    for actual <- 0..1, predicted <- 0..1, do: Enum.count(outcomes, &(&1 == {actual, predicted}))
  end

  defp ratio(_part, whole) when whole == 0, do: 0.0
  defp ratio(part, whole), do: part / whole

  defp accuracy([tn, _, _, tp] = counts), do: ratio(tn + tp, Enum.sum(counts))

  def main([path]) do
    %{"train" => train, "test" => test} = read_people(path)

    {model, losses} = fit(train)
    [true_negative, false_positive, false_negative, true_positive] = confusion(model, test)
    precision = ratio(true_positive, true_positive + false_positive)
    recall = ratio(true_positive, true_positive + false_negative)

    print("train_count", length(train))
    print("test_count", length(test))
    for {epoch, loss} <- losses, do: print("loss_epoch_#{epoch}", loss)
    for {name, weight} <- Enum.zip(@inputs, model.weights), do: print("weight_#{name}", weight)
    print("bias", model.bias)
    print("train_accuracy", accuracy(confusion(model, train)))
    print("test_accuracy", accuracy(confusion(model, test)))
    print("true_negative", true_negative)
    print("false_positive", false_positive)
    print("false_negative", false_negative)
    print("true_positive", true_positive)
    print("precision", precision)
    print("recall", recall)
    print("f1", ratio(2 * precision * recall, precision + recall))
    print("probability", probability(model, encode(33, "nebraska", 50_000, "conservative")))
  end

  def main(_arguments), do: die("usage: main FILE")

  defp print(name, value), do: IO.puts("#{name} #{value}")

  defp die(message) do
    IO.puts(:stderr, message)
    System.halt(1)
  end
end
