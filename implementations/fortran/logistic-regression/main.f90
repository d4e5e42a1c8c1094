! Logistic regression by full-batch gradient descent.
program logistic_regression
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit
  implicit none

  real(dp), parameter :: rate = 0.5_dp
  integer, parameter :: steps = 1000, max_rows = 10000

  type :: student
    real(dp) :: hours, sleep
    integer :: passed
  end type student

  type :: examples
    real(dp), allocatable :: x(:, :)
    integer, allocatable :: y(:)
  end type examples

  call main()

contains

  subroutine fail(message)
    character(*), intent(in) :: message

    write (error_unit, "(a)") message
    stop 1, quiet=.true.
  end subroutine fail

  integer function column(header, name)
    character(*), intent(in) :: header(:), name

    column = findloc(header == name, .true., dim=1)
    if (column == 0) call fail("missing column " // name)
  end function column

  function fields(line)
    character(*), intent(in) :: line
    character(64), allocatable :: fields(:)
    integer :: i, start, comma

    allocate (fields(1 + count([(line(i:i) == ",", i = 1, len_trim(line))])))
    start = 1
    do i = 1, size(fields)
      comma = start - 1 + index(line(start:) // ",", ",")
      fields(i) = line(start:comma - 1)
      start = comma + 1
    end do
  end function fields

  ! A list-directed read alone would take 1/2 for 1, and 7-3 for 0.007.
  real(dp) function number(text)
    character(*), intent(in) :: text
    integer :: status

    read (text, *, iostat=status) number
    if (status /= 0 .or. verify(trim(text), "-.0123456789") > 0 .or. index(text(2:), "-") > 0 &
        .or. scan(text, "0123456789") == 0) call fail("not a number: " // trim(text))
  end function number

  subroutine read_students(path, train, test)
    character(*), intent(in) :: path
    type(student), allocatable, intent(out) :: train(:), test(:)
    type(student), allocatable :: students(:)
    character(64), allocatable :: header(:), row(:)
    character(1024) :: line, reason
    logical :: training(max_rows)
    integer :: unit, status, n

    open (newunit=unit, file=path, status="old", action="read", iostat=status, iomsg=reason)
    if (status == 0) read (unit, "(a)", iostat=status, iomsg=reason) line
    if (status /= 0) call fail("cannot read " // path // ": " // trim(reason))
    allocate (header, row, source=fields(line))
    allocate (students(max_rows))
    do n = 1, max_rows
      read (unit, "(a)", iostat=status, iomsg=reason) line
      if (is_iostat_end(status)) exit
      if (status /= 0) call fail("cannot read " // path // ": " // trim(reason))
      row = fields(line)
      if (size(row) /= size(header)) call fail("wrong number of cells: " // trim(line))
      students(n)%hours = number(row(column(header, "hours")))
      students(n)%sleep = number(row(column(header, "sleep")))
      students(n)%passed = nint(number(row(column(header, "passed"))))
      training(n) = row(column(header, "split")) == "train"
    end do
    close (unit)
    train = pack(students(:n - 1), training(:n - 1))
    test = pack(students(:n - 1), .not. training(:n - 1))
  end subroutine read_students

  pure function z_scores(values, sample)
    real(dp), intent(in) :: values(:), sample(:)
    real(dp) :: z_scores(size(values)), mean

    mean = sum(sample) / size(sample)
    z_scores = (values - mean) / sqrt(sum((sample - mean)**2) / (size(sample) - 1))
  end function z_scores

  pure type(examples) function standardise(students, train) result(scaled)
    type(student), intent(in) :: students(:), train(:)

    allocate (scaled%x(size(students), 3))
    scaled%x(:, 1) = 1
    scaled%x(:, 2) = z_scores(students%hours, train%hours)
    scaled%x(:, 3) = z_scores(students%sleep, train%sleep)
    scaled%y = students%passed
  end function standardise

  elemental real(dp) function sigmoid(z)
    real(dp), intent(in) :: z

    sigmoid = 1 / (1 + exp(-z))
  end function sigmoid

  pure function step(weights, train)
    real(dp), intent(in) :: weights(3)
    type(examples), intent(in) :: train
    real(dp) :: step(3), errors(size(train%y))

    errors = sigmoid(matmul(train%x, weights)) - train%y
    step = weights - rate * matmul(errors, train%x) / size(errors)
  end function step

  pure real(dp) function log_loss(weights, train)
    real(dp), intent(in) :: weights(3)
    type(examples), intent(in) :: train
    real(dp) :: z(size(train%y))

    z = matmul(train%x, weights)
    log_loss = sum(max(z, 0.0_dp) - train%y * z + log(1 + exp(-abs(z)))) / size(z)
  end function log_loss

  subroutine put_count(name, value)
    character(*), intent(in) :: name
    integer, intent(in) :: value

    print "(a, 1x, i0)", name, value
  end subroutine put_count

  subroutine put_real(name, value)
    character(*), intent(in) :: name
    real(dp), intent(in) :: value

    print "(a, 1x, g0)", trim(name), value
  end subroutine put_real

  subroutine main()
    character(4096) :: path
    type(student), allocatable :: train_students(:), test_students(:)
    type(examples) :: train, test
    real(dp) :: weights(3)
    integer :: correct, i

    if (command_argument_count() /= 1) call fail("usage: main FILE")
    call get_command_argument(1, path)
    call read_students(trim(path), train_students, test_students)
    train = standardise(train_students, train_students)
    test = standardise(test_students, train_students)

    weights = 0
    do i = 1, steps
      weights = step(weights, train)
    end do
    correct = count(sigmoid(matmul(test%x, weights)) >= 0.5_dp .eqv. test%y == 1)

    call put_count("train_count", size(train%y))
    call put_count("test_count", size(test%y))
    call put_real("intercept", weights(1))
    call put_real("weight_hours", weights(2))
    call put_real("weight_sleep", weights(3))
    call put_real("log_loss", log_loss(weights, train))
    call put_count("correct", correct)
    call put_real("accuracy", real(correct, dp) / size(test%y))
  end subroutine main

end program logistic_regression
