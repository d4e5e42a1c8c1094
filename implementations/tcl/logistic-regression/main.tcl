# Logistic regression by full-batch gradient descent.
# Students are a flat list of hours, sleep, passed; examples are a flat list of x, y.

set RATE 0.5
set STEPS 1000
set COLUMNS {hours sleep passed split}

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
proc readStudents {path} {
    foreach row [readRows $path] {
        dict with row {
            lappend splits($split) [number $hours] [number $sleep] [number $passed]
        }
    }
    list $splits(train) $splits(test)
}

proc mean {values} {
    expr {[tcl::mathop::+ {*}$values] / [llength $values]}
}

# The mean and the sample standard deviation.
proc describe {values} {
    set mean [mean $values]
    set squares [lmap value $values {expr {($value - $mean) ** 2}}]
    list $mean [expr {sqrt([tcl::mathop::+ {*}$squares] / ([llength $values] - 1))}]
}

proc standardise {students train} {
    lassign [describe [lmap {hours sleep passed} $train {set hours}]] hoursMean hoursDeviation
    lassign [describe [lmap {hours sleep passed} $train {set sleep}]] sleepMean sleepDeviation
    set examples {}
    foreach {hours sleep passed} $students {
        set x1 [expr {($hours - $hoursMean) / $hoursDeviation}]
        set x2 [expr {($sleep - $sleepMean) / $sleepDeviation}]
        lappend examples [list 1.0 $x1 $x2] $passed
    }
    return $examples
}

proc count {examples} {
    expr {[llength $examples] / 2}
}

proc sigmoid {z} {
    # exp overflows to Inf, which gives the 0 that is wanted.
    expr {1 / (1 + exp(-$z))}
}

proc score {weights x} {
    lassign $weights w0 w1 w2
    lassign $x x0 x1 x2
    expr {$w0 * $x0 + $w1 * $x1 + $w2 * $x2}
}

proc step {weights train} {
    set gradient {0.0 0.0 0.0}
    foreach {x y} $train {
        set error [expr {[sigmoid [score $weights $x]] - $y}]
        set gradient [lmap g $gradient input $x {expr {$g + $error * $input}}]
    }
    lmap w $weights g $gradient {expr {$w - $::RATE * $g / [count $train]}}
}

proc logLoss {weights train} {
    mean [lmap {x y} $train {
        set z [score $weights $x]
        expr {max($z, 0) - $y * $z + log(1 + exp(-abs($z)))}
    }]
}

proc main {argv} {
    if {[llength $argv] != 1} {
        fail "usage: main.tcl FILE"
    }
    lassign [readStudents [lindex $argv 0]] trainStudents testStudents
    set train [standardise $trainStudents $trainStudents]
    set test [standardise $testStudents $trainStudents]

    set weights {0.0 0.0 0.0}
    for {set i 0} {$i < $::STEPS} {incr i} {
        set weights [step $weights $train]
    }
    set correct 0
    foreach {x y} $test {
        incr correct [expr {([sigmoid [score $weights $x]] >= 0.5) == $y}]
    }

    puts "train_count [count $train]"
    puts "test_count [count $test]"
    foreach name {intercept weight_hours weight_sleep} weight $weights {
        puts [format "%s %.15g" $name $weight]
    }
    puts [format "log_loss %.15g" [logLoss $weights $train]]
    puts "correct $correct"
    puts [format "accuracy %.15g" [expr {double($correct) / [count $test]}]]
}

main $argv
