# Logistic regression by mini-batch descent with weight decay.
# An example is the list {x y}, and a model is the list {weights bias}.

set RATE 0.01
set DECAY 0.0001
set EPOCHS 1000
set BATCH_SIZE 10
set REPORT_EVERY 200
set MODULUS 2147483647
set STATES {michigan nebraska oklahoma}
set POLITICS {conservative moderate liberal}
set INPUTS [list age {*}$STATES income {*}$POLITICS]
set COLUMNS {sex age state income politics split}

# Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
# Run as a coroutine, it yields one draw for each call.
proc generator {} {
    global MODULUS
    set table [lrepeat 56 0]
    lassign {161803398 1} a b
    lset table 55 $a
    for {set i 1} {$i <= 54} {incr i} {
        lset table [expr {21 * $i % 55}] $b
        lassign [list $b [expr {($a - $b) % $MODULUS}]] a b
    }
    for {set pass 0} {$pass < 4} {incr pass} {
        for {set i 1} {$i <= 55} {incr i} {
            set j [expr {1 + ($i + 30) % 55}]
            lset table $i [expr {([lindex $table $i] - [lindex $table $j]) % $MODULUS}]
        }
    }
    lassign {0 21} first second
    yield
    while true {
        set first [expr {$first % 55 + 1}]
        set second [expr {$second % 55 + 1}]
        set r [expr {([lindex $table $first] - [lindex $table $second]) % $MODULUS}]
        lset table $first $r
        yield [expr {double($r) / $MODULUS}]
    }
}

proc oneHot {value names} {
    lmap name $names {expr {double($name eq $value)}}
}

proc encode {age state income politics} {
    list [expr {$age / 100.0}] {*}[oneHot $state $::STATES] \
        [expr {$income / 100000.0}] {*}[oneHot $politics $::POLITICS]
}

proc fail {message} {
    puts stderr $message
    exit 1
}

# Each row as a dictionary from column name to text.
proc readRows {path} {
    try {
        set file [open $path]
        set lines [lassign [split [read -nonewline $file] \n] header]
        close $file
    } trap POSIX {reason} {
        fail "cannot read $path: $reason"
    }
    set names [split $header ,]
    foreach name $::COLUMNS {
        if {$name ni $names} {
            fail "missing column $name"
        }
    }
    lmap line $lines {
        set fields [split $line ,]
        if {[llength $fields] != [llength $names]} {
            fail "wrong number of cells: $line"
        }
        concat {*}[lmap name $names field $fields {list $name $field}]
    }
}

# Left as text, 7 would be an integer and 010 an octal one.
proc number {text} {
    if {![regexp {^-?\d*\.?\d+$} $text]} {
        fail "not a number: $text"
    }
    scan $text %f
}

# The training rows and the test rows.
proc readPeople {path} {
    foreach row [readRows $path] {
        dict with row {
            set x [encode [number $age] $state [number $income] $politics]
            lappend splits($split) [list $x [expr {$sex eq "F"}]]
        }
    }
    list $splits(train) $splits(test)
}

proc sigmoid {z} {
    # exp overflows to Inf, which gives the 0 that is wanted.
    expr {1 / (1 + exp(-$z))}
}

proc probability {model x} {
    lassign $model weights bias
    set z 0.0
    foreach w $weights input $x {
        set z [expr {$z + $w * $input}]
    }
    sigmoid [expr {$z + $bias}]
}

proc shuffle {order} {
    set n [llength $order]
    for {set i 0} {$i < $n} {incr i} {
        set j [expr {$i + int([draw] * ($n - $i))}]
        set held [lindex $order $i]
        lset order $i [lindex $order $j]
        lset order $j $held
    }
    return $order
}

proc step {model batch} {
    global RATE
    lassign $model weights bias
    set gradient [lrepeat [llength $weights] 0.0]
    set total 0.0
    foreach example $batch {
        lassign $example x y
        set error [expr {[probability $model $x] - $y}]
        set gradient [lmap g $gradient input $x {expr {$g + $error * $input}}]
        set total [expr {$total + $error}]
    }
    list [lmap w $weights g $gradient {expr {$w - $RATE * $g}}] [expr {$bias - $RATE * $total}]
}

proc meanSquaredError {model examples} {
    set total 0.0
    foreach example $examples {
        lassign $example x y
        set total [expr {$total + ([probability $model $x] - $y) ** 2}]
    }
    expr {$total / [llength $examples]}
}

# The trained model, and the loss by epoch.
proc fit {train} {
    global DECAY EPOCHS BATCH_SIZE REPORT_EVERY INPUTS
    coroutine draw generator
    set weights [lmap name $INPUTS {expr {0.02 * [draw] - 0.01}}]
    set model [list $weights [expr {0.02 * [draw] - 0.01}]]
    set order $train
    for {set epoch 0} {$epoch < $EPOCHS} {incr epoch} {
        set order [shuffle $order]
        for {set start 0} {$start < [llength $order]} {incr start $BATCH_SIZE} {
            set model [step $model [lrange $order $start [expr {$start + $BATCH_SIZE - 1}]]]
        }
        lset model 0 [lmap w [lindex $model 0] {expr {$w * (1 - $DECAY)}}]
        if {$epoch % $REPORT_EVERY == 0} {
            dict set losses $epoch [meanSquaredError $model $train]
        }
    }
    list $model $losses
}

# Counts of true negatives, false positives, false negatives and true positives.
proc confusion {model examples} {
    set counts {0,0 0 0,1 0 1,0 0 1,1 0}
    foreach example $examples {
        lassign $example x y
        dict incr counts $y,[expr {[probability $model $x] >= 0.5}]
    }
    dict values $counts
}

proc ratio {part whole} {
    expr {$whole == 0 ? 0.0 : double($part) / $whole}
}

proc accuracy {tn fp fn tp} {
    ratio [expr {$tn + $tp}] [expr {$tn + $fp + $fn + $tp}]
}

proc show {name value} {
    puts [format "%s %.15g" $name $value]
}

proc main {argv} {
    if {[llength $argv] != 1} {
        fail "usage: main.tcl FILE"
    }
    lassign [readPeople [lindex $argv 0]] train test

    lassign [fit $train] model losses
    lassign $model weights bias
    lassign [confusion $model $test] tn fp fn tp
    set precision [ratio $tp [expr {$tp + $fp}]]
    set recall [ratio $tp [expr {$tp + $fn}]]

    puts "train_count [llength $train]"
    puts "test_count [llength $test]"
    dict for {epoch loss} $losses {
        show loss_epoch_$epoch $loss
    }
    foreach name $::INPUTS weight $weights {
        show weight_$name $weight
    }
    show bias $bias
    show train_accuracy [accuracy {*}[confusion $model $train]]
    show test_accuracy [accuracy $tn $fp $fn $tp]
    puts "true_negative $tn"
    puts "false_positive $fp"
    puts "false_negative $fn"
    puts "true_positive $tp"
    show precision $precision
    show recall $recall
    show f1 [ratio [expr {2 * $precision * $recall}] [expr {$precision + $recall}]]
    show probability [probability $model [encode 33 nebraska 50000 conservative]]
}

main $argv
