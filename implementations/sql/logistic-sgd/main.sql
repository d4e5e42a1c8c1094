-- Logistic regression by mini-batch descent with weight decay, for PostgreSQL's psql.

\set ON_ERROR_STOP on
\set VERBOSITY terse

-- Knuth's subtractive generator, as a sequence: keeps the last 55 terms and appends n more.
CREATE FUNCTION pg_temp.advance(INOUT r bigint[], n int, lag int DEFAULT 34) AS $$
BEGIN
    r := r[cardinality(r) - 54:];
    FOR i IN 56..55 + n LOOP
        r[i] := (r[i - 55] - r[i - lag] + 2147483647) % 2147483647;
    END LOOP;
END
$$ LANGUAGE plpgsql;

-- Seeded as .NET's Random(0).
CREATE FUNCTION pg_temp.seed() RETURNS bigint[] AS $$
    WITH RECURSIVE terms (i, a, b) AS (
        VALUES (0, 161803398::bigint, 1::bigint)
        UNION ALL
        SELECT i + 1, b, (a - b + 2147483647) % 2147483647 FROM terms WHERE i < 54
    )
    SELECT pg_temp.advance(array_agg(a ORDER BY (21 * i + 54) % 55), 4 * 55, lag => 24) FROM terms
$$ LANGUAGE sql;

-- The terms that the last advance appended, as numbers from 0 to 1.
CREATE FUNCTION pg_temp.draws(generator bigint[]) RETURNS float8[]
RETURN ARRAY(SELECT unnest(generator[56:]) / 2147483647::float8);

CREATE FUNCTION pg_temp.encode(age float8, state text, income float8, politics text)
RETURNS float8[]
RETURN ARRAY[
    age / 100,
    (state = 'michigan')::int, (state = 'nebraska')::int, (state = 'oklahoma')::int,
    income / 100000,
    (politics = 'conservative')::int, (politics = 'moderate')::int, (politics = 'liberal')::int
];

-- Each row as an object keyed by the header. COPY would map the columns by position.
CREATE FUNCTION pg_temp.read_csv(path text, required text[]) RETURNS SETOF jsonb AS $$
DECLARE
    lines text[];
    header text[];
    name text;
    line text;
BEGIN
    BEGIN
        lines := string_to_array(rtrim(pg_read_file(path), E'\n'), E'\n');
    EXCEPTION WHEN OTHERS THEN
        RAISE 'cannot read %: %', path, SQLERRM;
    END;
    header := string_to_array(lines[1], ',');
    FOREACH name IN ARRAY required LOOP
        IF array_position(header, name) IS NULL THEN
            RAISE 'missing column %', name;
        END IF;
    END LOOP;
    FOREACH line IN ARRAY lines[2:] LOOP
        IF cardinality(string_to_array(line, ',')) <> cardinality(header) THEN
            RAISE 'wrong number of cells: %', line;
        END IF;
        RETURN NEXT jsonb_object(header, string_to_array(line, ','));
    END LOOP;
END
$$ LANGUAGE plpgsql;

-- float8 alone would also take NaN, which sorts above infinity.
CREATE DOMAIN pg_temp.finite AS float8 CHECK (abs(VALUE) < 'Infinity');

CREATE TEMP TABLE people AS
SELECT
    split,
    row_number() OVER (PARTITION BY split ORDER BY line) AS id,
    pg_temp.encode(age, state, income, politics) AS x,
    (sex = 'F')::int AS y
FROM pg_temp.read_csv(:'path', '{sex,age,state,income,politics,split}')
        WITH ORDINALITY AS file (cells, line),
    jsonb_to_record(cells)
        AS person (sex text, age finite, state text, income finite, politics text, split text);

CREATE TEMP TABLE train AS SELECT id, x, y FROM people WHERE split = 'train';
ANALYZE train;

-- exp raises on underflow as well as on overflow, so z is clamped on both sides.
CREATE FUNCTION pg_temp.sigmoid(z float8) RETURNS float8
RETURN 1 / (1 + exp(-greatest(-100, least(z, 100))));

-- A model is the eight weights and then the bias.
CREATE FUNCTION pg_temp.probability(w float8[], x float8[]) RETURNS float8
RETURN pg_temp.sigmoid(
    w[1] * x[1] + w[2] * x[2] + w[3] * x[3] + w[4] * x[4]
    + w[5] * x[5] + w[6] * x[6] + w[7] * x[7] + w[8] * x[8] + w[9]
);

CREATE FUNCTION pg_temp.shuffle(INOUT ids bigint[], u float8[]) AS $$
DECLARE
    j int;
    held bigint;
BEGIN
    FOR i IN 1..cardinality(ids) LOOP
        j := i + floor(u[i] * (cardinality(ids) - i + 1));
        held := ids[i];
        ids[i] := ids[j];
        ids[j] := held;
    END LOOP;
END
$$ LANGUAGE plpgsql;

CREATE FUNCTION pg_temp.step(INOUT w float8[], batch train[], rate float8) AS $$
BEGIN
    SELECT ARRAY[
        w[1] - rate * sum(error * x[1]), w[2] - rate * sum(error * x[2]),
        w[3] - rate * sum(error * x[3]), w[4] - rate * sum(error * x[4]),
        w[5] - rate * sum(error * x[5]), w[6] - rate * sum(error * x[6]),
        w[7] - rate * sum(error * x[7]), w[8] - rate * sum(error * x[8]),
        w[9] - rate * sum(error)
    ]
    INTO w
    -- OFFSET 0 keeps the planner from copying the probability into all nine sums.
    FROM (SELECT x, pg_temp.probability(w, x) - y AS error FROM unnest(batch) OFFSET 0) AS errors;
END
$$ LANGUAGE plpgsql;

-- The model after each epoch.
CREATE FUNCTION pg_temp.fit(rate float8, decay float8, epochs int, batch_size int)
RETURNS TABLE (epoch int, w float8[]) AS $$
DECLARE
    generator bigint[] := pg_temp.advance(pg_temp.seed(), 9);
    ids bigint[] := ARRAY(SELECT id FROM train ORDER BY id);
    batch train[];
BEGIN
    w := ARRAY(SELECT 0.02 * unnest(pg_temp.draws(generator)) - 0.01);
    FOR epoch IN SELECT generate_series(0, epochs - 1) LOOP
        generator := pg_temp.advance(generator, cardinality(ids));
        ids := pg_temp.shuffle(ids, pg_temp.draws(generator));
        FOR batch IN
            SELECT array_agg(train ORDER BY place)
            FROM unnest(ids) WITH ORDINALITY AS shuffled (id, place) JOIN train USING (id)
            GROUP BY (place - 1) / batch_size
            ORDER BY (place - 1) / batch_size
        LOOP
            w := pg_temp.step(w, batch, rate);
        END LOOP;
        w := ARRAY(SELECT unnest(w[:8]) * (1 - decay)) || w[9];
        RETURN NEXT;
    END LOOP;
END
$$ LANGUAGE plpgsql;

CREATE TEMP TABLE history AS
SELECT * FROM pg_temp.fit(rate => 0.01, decay => 0.0001, epochs => 1000, batch_size => 10);

CREATE TEMP VIEW model AS SELECT w FROM history ORDER BY epoch DESC LIMIT 1;

CREATE TEMP VIEW confusion AS
SELECT
    split,
    count(*) FILTER (WHERE y = 0 AND p < 0.5) AS tn,
    count(*) FILTER (WHERE y = 0 AND p >= 0.5) AS fp,
    count(*) FILTER (WHERE y = 1 AND p < 0.5) AS fn,
    count(*) FILTER (WHERE y = 1 AND p >= 0.5) AS tp
FROM model, people, pg_temp.probability(w, x) AS p
GROUP BY split;

CREATE FUNCTION pg_temp.ratio(part float8, whole float8) RETURNS float8
RETURN coalesce(part / nullif(whole, 0), 0);

SELECT split || '_count', count(*) FROM people GROUP BY split ORDER BY split DESC;

SELECT 'loss_epoch_' || epoch, avg((pg_temp.probability(w, x) - y) ^ 2)
FROM history, train
WHERE epoch % 200 = 0
GROUP BY epoch
ORDER BY epoch;

SELECT coalesce('weight_' || input, 'bias'), weight
FROM model,
    unnest(w, '{age,michigan,nebraska,oklahoma,income,conservative,moderate,liberal}'::text[])
        AS weights (weight, input);

SELECT split || '_accuracy', pg_temp.ratio(tn + tp, tn + fp + fn + tp)
FROM confusion
ORDER BY split DESC;

SELECT name, value
FROM confusion, LATERAL (
    VALUES
        ('true_negative', tn),
        ('false_positive', fp),
        ('false_negative', fn),
        ('true_positive', tp),
        ('precision', pg_temp.ratio(tp, tp + fp)),
        ('recall', pg_temp.ratio(tp, tp + fn)),
        ('f1', pg_temp.ratio(2 * tp, 2 * tp + fp + fn))
) AS metrics (name, value)
WHERE split = 'test';

SELECT 'probability', p
FROM model, pg_temp.probability(w, pg_temp.encode(33, 'nebraska', 50000, 'conservative')) AS p;
