! Logistic regression by mini-batch descent with weight decay.
program logistic_sgd
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit
  implicit none

  real(dp), parameter :: rate = 0.01_dp, decay = 0.0001_dp
  integer, parameter :: epochs = 1000, batch_size = 10, report_every = 200
  integer, parameter :: modulus = 2147483647, max_rows = 10000
  character(*), parameter :: states(*) = ["michigan", "nebraska", "oklahoma"]
  character(*), parameter :: leanings(*) = [character(12) :: "conservative", "moderate", "liberal"]
  character(*), parameter :: inputs(*) = [character(12) :: "age", states, "income", leanings]

  ! Each example is a column of x, so that its inputs lie together in memory.
  type :: examples
    real(dp), allocatable :: x(:, :)
    integer, allocatable :: y(:)
  end type examples

  type :: logistic_model
    real(dp) :: weights(size(inputs)), bias
  end type logistic_model

  ! Knuth's subtractive generator, seeded as .NET's Random(0).
  type :: subtractive_generator
    integer :: table(55), first = 0, second = 21
  end type subtractive_generator

  call main()

contains

  pure subroutine seed(generator)
    type(subtractive_generator), intent(out) :: generator
    integer :: pair(2), round, i

    associate (table => generator%table)
      table(55) = 161803398
      pair = [table(55), 1]
      do i = 1, 54
        table(mod(21 * i, 55)) = pair(2)
        pair = [pair(2), modulo(pair(1) - pair(2), modulus)]
      end do
      do round = 1, 4
        do i = 1, 55
          table(i) = modulo(table(i) - table(1 + mod(i + 30, 55)), modulus)
        end do
      end do
    end associate
  end subroutine seed

  pure subroutine draw(generator, u)
    type(subtractive_generator), intent(inout) :: generator
    real(dp), intent(out) :: u

    associate (table => generator%table, first => generator%first, second => generator%second)
      first = mod(first, 55) + 1
      second = mod(second, 55) + 1
      table(first) = modulo(table(first) - table(second), modulus)
      u = real(table(first), dp) / modulus
    end associate
  end subroutine draw

  pure function encode(age, state, income, politics) result(x)
    real(dp), intent(in) :: age, income
    character(*), intent(in) :: state, politics
    real(dp) :: x(size(inputs))

    x = [real(dp) :: age / 100, merge(1, 0, states == state), &
         income / 100000, merge(1, 0, leanings == politics)]
  end function encode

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

  subroutine read_people(path, train, test)
    character(*), intent(in) :: path
    type(examples), intent(out) :: train, test
    character(64), allocatable :: header(:), row(:)
    character(1024) :: line, reason
    real(dp), allocatable :: x(:, :)
    real(dp) :: age, income
    logical :: training(max_rows)
    integer :: y(max_rows), unit, status, n, i

    open (newunit=unit, file=path, status="old", action="read", iostat=status, iomsg=reason)
    if (status == 0) read (unit, "(a)", iostat=status, iomsg=reason) line
    if (status /= 0) call fail("cannot read " // path // ": " // trim(reason))
    allocate (header, row, source=fields(line))
    allocate (x(size(inputs), max_rows))
    do n = 1, max_rows
      read (unit, "(a)", iostat=status, iomsg=reason) line
      if (is_iostat_end(status)) exit
      if (status /= 0) call fail("cannot read " // path // ": " // trim(reason))
      row = fields(line)
      if (size(row) /= size(header)) call fail("wrong number of cells: " // trim(line))
      age = number(row(column(header, "age")))
      income = number(row(column(header, "income")))
      x(:, n) = encode(age, row(column(header, "state")), income, row(column(header, "politics")))
      y(n) = merge(1, 0, row(column(header, "sex")) == "F")
      training(n) = row(column(header, "split")) == "train"
    end do
    close (unit)
    associate (rows => pack([(i, i = 1, n - 1)], training(:n - 1)))
      train = examples(x(:, rows), y(rows))
    end associate
    associate (rows => pack([(i, i = 1, n - 1)], .not. training(:n - 1)))
      test = examples(x(:, rows), y(rows))
    end associate
  end subroutine read_people

  elemental real(dp) function sigmoid(z)
    real(dp), intent(in) :: z

    sigmoid = 1 / (1 + exp(-z))
  end function sigmoid

  pure function probability(model, x)
    type(logistic_model), intent(in) :: model
    real(dp), intent(in) :: x(:, :)
    real(dp) :: probability(size(x, 2))

    probability = sigmoid(matmul(model%weights, x) + model%bias)
  end function probability

  subroutine shuffle(order, generator)
    integer, intent(inout) :: order(:)
    type(subtractive_generator), intent(inout) :: generator
    real(dp) :: u
    integer :: i, j

    do i = 1, size(order)
      call draw(generator, u)
      j = i + int(u * (size(order) - i + 1))
      if (j /= i) order([i, j]) = order([j, i])
    end do
  end subroutine shuffle

  pure subroutine step(model, x, y)
    type(logistic_model), intent(inout) :: model
    real(dp), intent(in) :: x(:, :)
    integer, intent(in) :: y(:)
    real(dp) :: errors(size(y))

    errors = probability(model, x) - y
    model%weights = model%weights - rate * matmul(x, errors)
    model%bias = model%bias - rate * sum(errors)
  end subroutine step

  pure real(dp) function mean_squared_error(model, set)
    type(logistic_model), intent(in) :: model
    type(examples), intent(in) :: set

    mean_squared_error = sum((probability(model, set%x) - set%y)**2) / size(set%y)
  end function mean_squared_error

  subroutine fit(train, model, losses)
    type(examples), intent(in) :: train
    type(logistic_model), intent(out) :: model
    real(dp), allocatable, intent(out) :: losses(:)
    type(subtractive_generator) :: generator
    real(dp) :: u(size(inputs) + 1)
    integer :: order(size(train%y)), epoch, start, i

    call seed(generator)
    do i = 1, size(u)
      call draw(generator, u(i))
    end do
    u = 0.02_dp * u - 0.01_dp
    model = logistic_model(weights=u(:size(inputs)), bias=u(size(u)))
    order = [(i, i = 1, size(order))]
    allocate (losses(0))
    do epoch = 0, epochs - 1
      call shuffle(order, generator)
      do start = 1, size(order), batch_size
        associate (batch => order(start:min(start + batch_size - 1, size(order))))
          call step(model, train%x(:, batch), train%y(batch))
        end associate
      end do
      model%weights = model%weights * (1 - decay)
      if (mod(epoch, report_every) == 0) losses = [losses, mean_squared_error(model, train)]
    end do
  end subroutine fit

  ! Counts by actual and predicted class.
  pure function confusion(model, set) result(counts)
    type(logistic_model), intent(in) :: model
    type(examples), intent(in) :: set
    integer :: counts(0:1, 0:1), predicted(size(set%y)), i, j

    predicted = merge(1, 0, probability(model, set%x) >= 0.5_dp)
    do concurrent (i = 0:1, j = 0:1)
      counts(i, j) = count(set%y == i .and. predicted == j)
    end do
  end function confusion

  pure real(dp) function ratio(part, whole)
    integer, intent(in) :: part, whole

    ratio = 0
    if (whole > 0) ratio = real(part, dp) / whole
  end function ratio

  pure real(dp) function accuracy(counts)
    integer, intent(in) :: counts(0:1, 0:1)

    accuracy = ratio(counts(0, 0) + counts(1, 1), sum(counts))
  end function accuracy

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
    character(32) :: name
    type(examples) :: train, test
    type(logistic_model) :: model
    real(dp), allocatable :: losses(:)
    real(dp) :: person(size(inputs))
    integer :: counts(0:1, 0:1), i

    if (command_argument_count() /= 1) call fail("usage: main FILE")
    call get_command_argument(1, path)
    call read_people(trim(path), train, test)

    call fit(train, model, losses)
    counts = confusion(model, test)
    person = encode(33.0_dp, "nebraska", 50000.0_dp, "conservative")

    call put_count("train_count", size(train%y))
    call put_count("test_count", size(test%y))
    do i = 1, size(losses)
      write (name, "(a, i0)") "loss_epoch_", (i - 1) * report_every
      call put_real(name, losses(i))
    end do
    do i = 1, size(inputs)
      call put_real("weight_" // inputs(i), model%weights(i))
    end do
    call put_real("bias", model%bias)
    call put_real("train_accuracy", accuracy(confusion(model, train)))
    call put_real("test_accuracy", accuracy(counts))
    call put_count("true_negative", counts(0, 0))
    call put_count("false_positive", counts(0, 1))
    call put_count("false_negative", counts(1, 0))
    call put_count("true_positive", counts(1, 1))
    call put_real("precision", ratio(counts(1, 1), sum(counts(:, 1))))
    call put_real("recall", ratio(counts(1, 1), sum(counts(1, :))))
    call put_real("f1", ratio(2 * counts(1, 1), sum(counts(:, 1)) + sum(counts(1, :))))
    call put_real("probability", sigmoid(dot_product(model%weights, person) + model%bias))
  end subroutine main

end program logistic_sgd
