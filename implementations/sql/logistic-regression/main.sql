-- Logistic regression by full-batch gradient descent, for PostgreSQL's psql.

\set ON_ERROR_STOP on
\set VERBOSITY terse
\set rate 0.5
\set steps 1000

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

CREATE TEMP TABLE students AS
SELECT student.*
FROM pg_temp.read_csv(:'path', '{hours,sleep,passed,split}') AS cells,
    jsonb_to_record(cells) AS student (hours finite, sleep finite, passed int, split text);

CREATE TEMP VIEW standardised AS
SELECT
    (hours - avg(hours) FILTER (WHERE split = 'train') OVER ())
        / stddev_samp(hours) FILTER (WHERE split = 'train') OVER () AS x1,
    (sleep - avg(sleep) FILTER (WHERE split = 'train') OVER ())
        / stddev_samp(sleep) FILTER (WHERE split = 'train') OVER () AS x2,
    passed AS y,
    split
FROM students;

CREATE TEMP TABLE train AS SELECT x1, x2, y FROM standardised WHERE split = 'train';
CREATE TEMP TABLE test AS SELECT x1, x2, y FROM standardised WHERE split = 'test';

-- exp raises on underflow as well as on overflow, so z is clamped on both sides.
CREATE FUNCTION pg_temp.sigmoid(z float8) RETURNS float8
RETURN 1 / (1 + exp(-greatest(-100, least(z, 100))));

CREATE TEMP TABLE weights AS
WITH RECURSIVE descent (step, w0, w1, w2) AS (
    VALUES (0, 0::float8, 0::float8, 0::float8)
    UNION ALL
    SELECT step + 1, w0 - :rate * g0, w1 - :rate * g1, w2 - :rate * g2
    FROM descent, LATERAL (
        SELECT avg(error), avg(error * x1), avg(error * x2)
        FROM (
            SELECT x1, x2, pg_temp.sigmoid(w0 + w1 * x1 + w2 * x2) - y AS error
            FROM train
            OFFSET 0 -- Keeps the planner from copying the sigmoid into all three averages.
        ) AS errors
    ) AS gradient (g0, g1, g2)
    WHERE step < :steps
)
SELECT w0, w1, w2 FROM descent WHERE step = :steps;

WITH training AS (
    SELECT
        count(*) AS train_count,
        avg(greatest(z, 0) - y * z - ln(pg_temp.sigmoid(abs(z)))) AS log_loss
    FROM (SELECT w0 + w1 * x1 + w2 * x2 AS z, y FROM train, weights) AS scores
), testing AS (
    SELECT
        count(*) AS test_count,
        count(*) FILTER (WHERE (pg_temp.sigmoid(w0 + w1 * x1 + w2 * x2) >= 0.5)::int = y) AS correct
    FROM test, weights
)
SELECT name, value
FROM weights, training, testing, LATERAL (
    VALUES
        ('train_count', train_count),
        ('test_count', test_count),
        ('intercept', w0),
        ('weight_hours', w1),
        ('weight_sleep', w2),
        ('log_loss', log_loss),
        ('correct', correct),
        ('accuracy', correct::float8 / test_count)
) AS metrics (name, value);
