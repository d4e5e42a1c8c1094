# Logistic regression by mini-batch descent with weight decay.

use v5.36;
use List::Util qw(any sum);

use constant {
    RATE         => 0.01,
    DECAY        => 0.0001,
    EPOCHS       => 1000,
    BATCH_SIZE   => 10,
    REPORT_EVERY => 200,
    MODULUS      => 2147483647,
};
my @STATES   = qw(michigan nebraska oklahoma);
my @POLITICS = qw(conservative moderate liberal);
my @INPUTS   = ('age', @STATES, 'income', @POLITICS);

# Knuth's subtractive generator, seeded as .NET's Random(0). Returns the function that draws.
sub generator () {
    my @table;
    my ($previous, $current) = (161803398, 1);
    $table[55] = $previous;
    for my $i (1 .. 54) {
        $table[21 * $i % 55] = $current;
        ($previous, $current) = ($current, ($previous - $current) % MODULUS);
    }
    for my $i ((1 .. 55) x 4) {
        $table[$i] = ($table[$i] - $table[1 + ($i + 30) % 55]) % MODULUS;
    }
    my ($first, $second) = (0, 21);
    return sub () {
        $first  = $first % 55 + 1;
        $second = $second % 55 + 1;
        $table[$first] = ($table[$first] - $table[$second]) % MODULUS;
        return $table[$first] / MODULUS;
    };
}

sub encode ($age, $state, $income, $politics) {
    return [
        $age / 100,
        (map { $_ eq $state ? 1 : 0 } @STATES),
        $income / 100_000,
        (map { $_ eq $politics ? 1 : 0 } @POLITICS),
    ];
}

# die would exit with whatever errno holds, or else 255.
sub fail ($message) {
    say STDERR $message;
    exit 1;
}

# Arithmetic alone would take any text for a number, with no more than a warning.
sub number ($text) {
    fail("not a number: $text") unless $text =~ /^-?\d*\.?\d+$/;
    return 0 + $text;
}

# The training rows and the test rows.
sub read_people ($path) {
    open my $file, '<', $path or fail("cannot read $path: $!");
    chomp(my ($header, @lines) = <$file>);
    my @columns = split /,/, $header // '';
    for my $name (qw(sex age state income politics split)) {
        fail("missing column $name") unless any { $_ eq $name } @columns;
    }
    my %splits;
    for my $line (@lines) {
        my @cells = split /,/, $line;
        fail("wrong number of cells: $line") unless @cells == @columns;
        my %row;
        @row{@columns} = @cells;
        $_ = number($_) for @row{qw(age income)};
        my $x = encode(@row{qw(age state income politics)});
        push $splits{ $row{split} }->@*, { x => $x, y => $row{sex} eq 'F' ? 1 : 0 };
    }
    return @splits{qw(train test)};
}

sub sigmoid ($z) {
    # exp overflows to Inf, which gives the 0 that is wanted.
    return 1 / (1 + exp(-$z));
}

sub probability ($model, $x) {
    my ($weights, $z) = ($model->{weights}, 0);
    $z += $weights->[$_] * $x->[$_] for 0 .. $#INPUTS;
    return sigmoid($z + $model->{bias});
}

sub shuffle ($order, $draw) {
    for my $i (0 .. $#$order) {
        my $j = $i + int($draw->() * (@$order - $i));
        $order->@[$i, $j] = $order->@[$j, $i];
    }
    return;
}

sub step ($model, @batch) {
    my ($total, @gradient);
    for my $example (@batch) {
        my $x     = $example->{x};
        my $error = probability($model, $x) - $example->{y};
        $gradient[$_] += $error * $x->[$_] for 0 .. $#INPUTS;
        $total += $error;
    }
    $model->{weights}[$_] -= RATE * $gradient[$_] for 0 .. $#INPUTS;
    $model->{bias} -= RATE * $total;
    return;
}

sub mean_squared_error ($model, $examples) {
    return sum(map { (probability($model, $_->{x}) - $_->{y})**2 } @$examples) / @$examples;
}

# The trained model, and the loss by epoch.
sub fit ($train) {
    my $draw    = generator();
    my @weights = map { 0.02 * $draw->() - 0.01 } @INPUTS;
    my $model   = { weights => \@weights, bias => 0.02 * $draw->() - 0.01 };
    my @order   = @$train;
    my %losses;
    for my $epoch (0 .. EPOCHS - 1) {
        shuffle(\@order, $draw);
        my @queue = @order;
        step($model, splice @queue, 0, BATCH_SIZE) while @queue;
        $_ *= 1 - DECAY for @weights;
        $losses{$epoch} = mean_squared_error($model, $train) if $epoch % REPORT_EVERY == 0;
    }
    return $model, \%losses;
}

# Counts of true negatives, false positives, false negatives and true positives.
sub confusion ($model, $examples) {
    my @counts = ([0, 0], [0, 0]);
    $counts[ $_->{y} ][ probability($model, $_->{x}) >= 0.5 ]++ for @$examples;
    return map { @$_ } @counts;
}

sub ratio ($part, $whole) {
    return $whole ? $part / $whole : 0;
}

sub accuracy ($tn, $fp, $fn, $tp) {
    return ratio($tn + $tp, $tn + $fp + $fn + $tp);
}

sub main (@args) {
    fail("usage: main.pl FILE") unless @args == 1;
    my ($train, $test) = read_people($args[0]);

    my ($model, $losses) = fit($train);
    my ($tn, $fp, $fn, $tp) = confusion($model, $test);
    my $precision = ratio($tp, $tp + $fp);
    my $recall    = ratio($tp, $tp + $fn);
    my $person    = encode(33, 'nebraska', 50000, 'conservative');

    printf "train_count %d\n",       scalar @$train;
    printf "test_count %d\n",        scalar @$test;
    printf "loss_epoch_%d %.15g\n",  $_, $losses->{$_} for sort { $a <=> $b } keys %$losses;
    printf "weight_%s %.15g\n",      $INPUTS[$_], $model->{weights}[$_] for 0 .. $#INPUTS;
    printf "bias %.15g\n",           $model->{bias};
    printf "train_accuracy %.15g\n", accuracy(confusion($model, $train));
    printf "test_accuracy %.15g\n",  accuracy($tn, $fp, $fn, $tp);
    printf "true_negative %d\n",     $tn;
    printf "false_positive %d\n",    $fp;
    printf "false_negative %d\n",    $fn;
    printf "true_positive %d\n",     $tp;
    printf "precision %.15g\n",      $precision;
    printf "recall %.15g\n",         $recall;
    printf "f1 %.15g\n",             ratio(2 * $precision * $recall, $precision + $recall);
    printf "probability %.15g\n",    probability($model, $person);
    return;
}

main(@ARGV);
