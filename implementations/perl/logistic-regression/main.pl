# Logistic regression by full-batch gradient descent.

use v5.36;
use List::Util qw(any max sum);
use POSIX      qw(log1p);

use constant {
    RATE  => 0.5,
    STEPS => 1000,
};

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
sub read_students ($path) {
    open my $file, '<', $path or fail("cannot read $path: $!");
    chomp(my ($header, @lines) = <$file>);
    my @columns = split /,/, $header // '';
    for my $name (qw(hours sleep passed split)) {
        fail("missing column $name") unless any { $_ eq $name } @columns;
    }
    my %splits;
    for my $line (@lines) {
        my @cells = split /,/, $line;
        fail("wrong number of cells: $line") unless @cells == @columns;
        my %student;
        @student{@columns} = @cells;
        $_ = number($_) for @student{qw(hours sleep passed)};
        push $splits{ $student{split} }->@*, \%student;
    }
    return @splits{qw(train test)};
}

# A function from a value to its z-score within the sample.
sub scaler (@sample) {
    my $mean      = sum(@sample) / @sample;
    my $deviation = sqrt(sum(map { ($_ - $mean)**2 } @sample) / (@sample - 1));
    return sub ($value) { ($value - $mean) / $deviation };
}

sub standardise ($students, $train) {
    my $hours = scaler(map { $_->{hours} } @$train);
    my $sleep = scaler(map { $_->{sleep} } @$train);
    return map {
        +{ x => [1, $hours->($_->{hours}), $sleep->($_->{sleep})], y => $_->{passed} }
    } @$students;
}

sub sigmoid ($z) {
    # exp overflows to Inf, which gives the 0 that is wanted.
    return 1 / (1 + exp(-$z));
}

sub score ($weights, $x) {
    return $weights->[0] * $x->[0] + $weights->[1] * $x->[1] + $weights->[2] * $x->[2];
}

sub step ($weights, $train) {
    my @gradient = (0, 0, 0);
    for my $example (@$train) {
        my ($x, $y) = $example->@{qw(x y)};
        my $error = sigmoid(score($weights, $x)) - $y;
        $gradient[$_] += $error * $x->[$_] for 0 .. 2;
    }
    return [map { $weights->[$_] - RATE * $gradient[$_] / @$train } 0 .. 2];
}

sub log_loss ($weights, $train) {
    my $total = 0;
    for my $example (@$train) {
        my $z = score($weights, $example->{x});
        $total += max($z, 0) - $example->{y} * $z + log1p(exp(-abs $z));
    }
    return $total / @$train;
}

sub main (@args) {
    fail("usage: main.pl FILE") unless @args == 1;
    my ($train_students, $test_students) = read_students($args[0]);
    my @train = standardise($train_students, $train_students);
    my @test  = standardise($test_students,  $train_students);

    my $weights = [0, 0, 0];
    $weights = step($weights, \@train) for 1 .. STEPS;
    my $correct = grep { (sigmoid(score($weights, $_->{x})) >= 0.5) == $_->{y} } @test;

    printf "train_count %d\n",     scalar @train;
    printf "test_count %d\n",      scalar @test;
    printf "intercept %.15g\n",    $weights->[0];
    printf "weight_hours %.15g\n", $weights->[1];
    printf "weight_sleep %.15g\n", $weights->[2];
    printf "log_loss %.15g\n",     log_loss($weights, \@train);
    printf "correct %d\n",         $correct;
    printf "accuracy %.15g\n",     $correct / @test;
    return;
}

main(@ARGV);
